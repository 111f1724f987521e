/** Building elements. Strings always become text, never markup. */

/**
 * @param {string} spec a tag with any classes, such as "button.primary.round"
 * @param {Record<string, any>} [props] attributes, and handlers such as `onclick`
 * @param {...(Node | string | null | false | undefined)} children
 * @returns {any}
 */
export function el(spec, props = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(props)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.filter((child) => child || child === ""));
  return node;
}

/** Write text only when it differs, which spares the browser a layout. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Fill a catalogue entry's {fields}. */
export function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/**
 * Put a component's root into its shadow root, with its style sheets.
 * It stays hidden until they have loaded, so that it never shows unstyled.
 * @param {ParentNode} parent
 * @param {HTMLElement} root
 * @param {URL[]} sheets
 * @returns {Promise<void>}
 */
export async function attach(parent, root, sheets) {
  const urls = [new URL("base.css", import.meta.url), ...sheets];
  parent.adoptedStyleSheets = await Promise.all(urls.map(styleSheet));
  if (root.parentNode !== parent) parent.append(root);
  root.addEventListener("touchmove", preventFling, { passive: false });
}

/** A quick stroke starts a fling even where nothing may scroll, and the next tap only stops it. */
function preventFling(event) {
  const drawing = getComputedStyle(event.target).touchAction === "none";
  if (drawing && event.cancelable) event.preventDefault();
}

const loaded = new Map();

function styleSheet(url) {
  if (!loaded.has(url.href)) {
    const text = fetch(url).then((response) => response.text());
    loaded.set(
      url.href,
      text.then((css) => new CSSStyleSheet().replace(css)),
    );
  }
  return loaded.get(url.href);
}

/** @param {[value: string, label: string][]} options */
export function optionsOf(options) {
  return options.map(([value, label]) => el("option", { value }, label));
}
