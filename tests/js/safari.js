/** Finds what a style sheet or a module uses that the oldest supported Safari lacks, by MDN's data. */
import { createRequire } from "node:module";
import * as acorn from "acorn";
import { ancestor } from "acorn-walk";
import * as css from "css-tree";

const mdn = createRequire(import.meta.url)("@mdn/browser-compat-data");

export const OLDEST = 16.4;

/** Whether a browser has had a feature since `version`: with this prefix, and behind no flag. */
function has(feature, browser, version, prefix) {
  const number = (text) => Number.parseFloat(`${text}`.replace("≤", ""));
  return [feature.__compat.support[browser] ?? []].flat().some((entry) => {
    const plain = !entry.flags && !entry.alternative_name && entry.prefix === prefix;
    const removed = number(entry.version_removed) <= version;
    return plain && number(entry.version_added) <= version && !removed;
  });
}

/** Each feature of a tree, as [its name, the feature]. */
function* featuresOf(tree) {
  for (const [name, feature] of Object.entries(tree)) {
    if (name === "__compat") continue;
    if (feature.__compat) yield [name, feature];
    yield* featuresOf(feature);
  }
}

/** By name, the features that the name could mean. */
function index(pairs) {
  const meanings = new Map();
  for (const [name, feature] of pairs) meanings.set(name, [...(meanings.get(name) ?? []), feature]);
  return meanings;
}

/** An iPad has no use for some features, such as `cursor`; so it counts only if it gained one later. */
function lacks(feature, prefix) {
  if (!feature?.__compat) return false;
  const lateOnIPad =
    has(feature, "safari_ios", Infinity, prefix) && !has(feature, "safari_ios", OLDEST, prefix);
  const onlyOnIPad = !has(feature, "safari", Infinity, prefix);
  return onlyOnIPad
    ? !has(feature, "safari_ios", OLDEST, prefix)
    : lateOnIPad || !has(feature, "safari", OLDEST, prefix);
}

const lacksAll = (features) => features?.every((feature) => lacks(feature));

const FUNCTIONS = index(featuresOf(mdn.css.types));
const UNITS = mdn.css.types.length;

/** @returns {string[]} */
export function lackedInCss(source) {
  const found = new Set();
  const note = (lacked, what) => lacked && found.add(what);
  const onParseError = (error) => found.add(`syntax: ${error.message}`);
  css.walk(css.parse(source, { parseCustomProperty: true, onParseError }), function (node) {
    const { name, type } = node;
    if (type === "Rule" || type === "Atrule") note(this.rule, "nesting");
    if (type === "Atrule") note(lacks(mdn.css["at-rules"][name]), `@${name}`);
    if (type === "Feature") note(lacks(mdn.css["at-rules"].media[name]), `(${name})`);
    // A selector with a vendor's prefix is meant for some browsers only.
    if (/^Pseudo/.test(type) && name[0] !== "-") note(lacks(mdn.css.selectors[name]), `:${name}`);
    if (type === "Function") note(lacksAll(FUNCTIONS.get(name)), `${name}()`);
    if (type === "Dimension") note(lacks(UNITS[node.unit]), `unit ${node.unit}`);
    if (type === "Identifier" && this.declaration) {
      const { property } = this.declaration;
      const feature = mdn.css.properties[property];
      note(!lacks(feature) && lacks(feature?.[name]), `${property}: ${name}`);
    }
    if (type === "Declaration") {
      const feature = mdn.css.properties[node.property];
      const twin = this.block?.children.some((x) => x.property === `-webkit-${node.property}`);
      note(lacks(feature) && (!twin || lacks(feature, "-webkit-")), node.property);
    }
  });
  return [...found];
}

const GLOBALS = { ...mdn.api.Window, ...mdn.api, ...mdn.javascript.builtins };

// Without types, `x.name` is judged by every member of that name among the kinds of object that
// our code handles. With all kinds, our own words would collide with those of MIDI or WebGPU.
const KINDS = new RegExp(
  "^(Node|Element|HTML.*Element|SVG(Graphics)?Element|Document|ShadowRoot|Window|Clipboard|" +
    "CanvasRenderingContext2D|Path2D|CSSStyle(Sheet|Declaration)|(|UI|Mouse|Pointer|Keyboard)Event|" +
    "URL|URLSearchParams|Blob|Response|Array|TypedArray|ArrayBuffer|String|Map|Set|Promise)$",
);
const MEMBERS = index(
  Object.entries({ ...mdn.api, ...mdn.javascript.builtins })
    .filter(([kind]) => KINDS.test(kind))
    .flatMap(([, members]) => Object.entries(members))
    .concat(Object.entries(mdn.html.global_attributes))
    .filter(([, feature]) => feature.__compat?.status.standard_track),
);
const POINTER_CLICK = mdn.api.Element.click_event.type_pointerevent;

/** @returns {string[]} */
export function lackedInJs(source) {
  const found = new Set();
  const note = (lacked, what) => lacked && found.add(what);
  const member = (name) => {
    const event = `${name}`.replace(/^on/, "");
    note(lacksAll(MEMBERS.get(name)), name);
    note(event !== name && lacksAll(MEMBERS.get(`${event}_event`)), `${event} event`);
  };
  const wait = (_node, _state, around) =>
    note(!around.some(({ type }) => type.includes("Function")), "top-level await");
  // The parser refuses any syntax that is newer than 2022's.
  ancestor(acorn.parse(source, { ecmaVersion: 2022, sourceType: "module" }), {
    AwaitExpression: wait,
    ForOfStatement: (node, ...rest) => node.await && wait(node, ...rest),
    Identifier: ({ name }) => note(/^[A-Z]/.test(name) && lacks(GLOBALS[name]), name),
    MemberExpression({ object, property, computed }) {
      if (computed || property.type !== "Identifier") return;
      const owner = Object.hasOwn(GLOBALS, object.name) && GLOBALS[object.name];
      const own = owner && (owner[`${property.name}_static`] ?? owner[property.name]);
      if (own) note(lacks(own), `${object.name}.${property.name}`);
      else member(property.name);
    },
    CallExpression({ callee, arguments: [first, second] }) {
      const called = callee.name ?? callee.property?.name;
      if (callee.name) note(lacks(mdn.api.Window[called] ?? mdn.api[called]), called);
      if (called === "addEventListener") member(`on${first.value}`);
      if (called === "addEventListener" && first.value === "click") {
        const reads = source.slice(second.start, second.end).includes("pointerType");
        note(reads && lacks(POINTER_CLICK), "pointerType of a click");
      }
      if (called === "setAttribute") member(first.value);
      if (called === "el") for (const { key } of second?.properties ?? []) member(key?.name);
    },
  });
  return [...found];
}
