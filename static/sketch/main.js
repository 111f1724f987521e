/** A pad to draw a digit on, beside what the network sees and says. Python does the reading. */
import { Chooser } from "../lib/chooser.js";
import { attach, el, fill, setText } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { unpack } from "../lib/wire.js";

const PAD = 480; // canvas pixels

// Module state outlives a remount.
const chooser = new Chooser();
let view, latest;
let strokes = [];
let drawn = false; // whether the strokes are the visitor's, and not an example
let pen = null; // the id of the pointer that is down

/** @param {number[][][] | null} drawing the whole of it, or null to ask for the next example */
function send(drawing) {
  chooser.choose({ strokes: drawing });
  view.root.ariaBusy = true;
}

const isFull = () => strokes.flat().length >= latest.most;

/** @param {PointerEvent} event */
function extend(event) {
  const box = view.pad.getBoundingClientRect();
  const share = (value) => Math.round(1000 * Math.min(1, Math.max(0, value))) / 1000;
  const x = share((event.clientX - box.left) / box.width);
  const y = share((event.clientY - box.top) / box.height);
  const last = strokes.at(-1).at(-1);
  if (isFull() || (last && Math.hypot(x - last[0], y - last[1]) < 0.004)) return;
  strokes.at(-1).push([x, y]);
  changed();
}

function changed() {
  drawn = true;
  paintPad();
  send(structuredClone(strokes));
}

/** @param {PointerEvent} event */
function press(event) {
  if (pen !== null || event.button !== 0) return;
  if (!drawn) strokes = [];
  if (isFull()) return;
  pen = event.pointerId;
  view.pad.setPointerCapture(pen);
  strokes.push([]);
  extend(event);
}

function clear() {
  [strokes, pen] = [[], null];
  changed();
}

function build() {
  const canvas = (side, props) =>
    el("canvas", { width: side, height: side, role: "img", ...props });
  const lift = (event) => event.pointerId === pen && (pen = null);
  const parts = {
    pad: canvas(PAD, {
      "data-testid": "pad",
      onpointerdown: press,
      onpointermove: (event) => event.pointerId === pen && extend(event),
      onpointerup: lift,
      onpointercancel: lift,
    }),
    hint: el("span.hint"),
    clear: el("button", { onclick: clear }),
    example: el("button", { onclick: () => send(null) }),
    bitmap: canvas(32),
    counts: canvas(8),
    answer: el("p.answer", { "data-testid": "reading", "aria-live": "polite" }),
    logit: el("span.soft"),
    chance: el("span.soft"),
    total: el("p.soft.total"),
    bars: Array.from({ length: 10 }, (_, digit) =>
      el("div.bar", {}, el("b", {}, `${digit}`), el("span.soft"), el("i", {}, el("u")), el("span")),
    ),
  };
  const step = (picture, size) => el("figure", {}, picture, el("figcaption.soft", {}, size));
  const steps = [step(parts.bitmap, "32 × 32"), step(parts.counts, "8 × 8")];
  const buttons = el("div.buttons", {}, parts.clear, parts.example);
  const head = el("div.bar.head", {}, el("b"), parts.logit, parts.chance);
  const root = el(
    "div.sketch",
    { "data-testid": "sketch" },
    el("div", {}, el("div.pad", {}, parts.pad, parts.hint), el("div.steps", {}, buttons, ...steps)),
    el("div", {}, parts.answer, head, ...parts.bars, parts.total),
  );
  return { ...parts, root };
}

function paintPad() {
  const context = view.pad.getContext("2d");
  context.clearRect(0, 0, PAD, PAD);
  const strokeStyle = drawn ? "#fff" : "#9aa6b5";
  Object.assign(context, { lineWidth: PAD / 24, lineCap: "round", lineJoin: "round", strokeStyle });
  for (const stroke of strokes) {
    context.beginPath();
    context.moveTo(stroke[0][0] * PAD - 0.1, stroke[0][1] * PAD); // so that a tap leaves a dot
    for (const [x, y] of stroke) context.lineTo(x * PAD, y * PAD);
    context.stroke();
  }
  const hint = isFull() ? latest.words.full : drawn && strokes.length ? "" : latest.words.hint;
  setText(view.hint, latest.problem ?? hint);
}

/** White ink, as opaque as each value is near to `full`. */
function paintPixels(canvas, values, full) {
  const image = new ImageData(canvas.width, canvas.height);
  values.forEach((value, i) => image.data.set([255, 255, 255, (255 * value) / full], 4 * i));
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function paintReading({ reading, words }) {
  view.bars.forEach((row, digit) => {
    const [, logit, track, chance] = row.children;
    const p = reading?.probabilities[digit] ?? 0;
    setText(logit, reading ? reading.logits[digit].toFixed(1).replace("-", "−") : "");
    setText(chance, reading ? percent(p) : "");
    track.firstChild.style.width = percent(p);
    row.classList.toggle("top", digit === reading?.digit);
  });
  setText(view.answer, reading ? fill(words.answer, reading) : words.empty);
  view.root.dataset.digit = reading?.digit ?? "";
}

export default function ({ data, parentElement, setTriggerValue }) {
  latest = unpack(data);
  view ??= build();
  chooser.connect(setTriggerValue, latest);
  if (!view.root.isConnected) pen = null; // a pad that was taken away never hears the pen lift
  // While Python is behind the pen, its copy of the drawing must not undo a stroke.
  if (!chooser.busy && pen === null) ({ strokes, drawn } = latest);
  view.root.ariaBusy = chooser.busy;

  const { words } = latest;
  for (const name of ["clear", "example", "logit", "chance", "total"])
    setText(view[name], words[name]);
  for (const name of ["pad", "bitmap", "counts"]) view[name].ariaLabel = words[name];
  paintPad();
  paintPixels(view.bitmap, latest.bitmap, 1);
  paintPixels(view.counts, latest.counts, 16);
  paintReading(latest);
  attach(parentElement, view.root, [new URL("sketch.css", import.meta.url)]);
  return () => chooser.disconnect();
}
