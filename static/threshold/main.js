/** The threshold explorer's entry point. Its state is at module level, so that it survives a remount. */

import { follow } from "../address/follow.js";
import { readTheme } from "../lib/canvas.js";
import { attach, el } from "../lib/dom.js";
import { Link } from "../lib/link.js";
import { unpack } from "../lib/wire.js";
import { Screen } from "./screen.js";
import { stopNear } from "./stops.js";

const root = el("div.explorer", { "data-testid": "explorer", "data-frames": 0 });
const link = new Link(
  (online) => online || screen?.showNote({ tone: "problem", text: view.words.offline }),
);

/** What every part reads. `catalog`, `scene`, `table` and `state` are Python's; see ui/threshold/parts.py. */
const view = {
  catalog: null,
  scene: null,
  table: null,
  state: null,
  row: 0, // of the table
  held: false, // whether the visitor has moved the threshold and not yet let go
  lit: null, // the outcome whose points stand out
  get threshold() {
    return this.table.thresholds[this.row];
  },
  get locked() {
    return this.state.locked.includes("threshold");
  },
  send: (event) => link.send(event),
  /** Show another threshold. Python hears nothing until `release`. */
  move(threshold) {
    if (this.locked) return;
    Object.assign(this, { row: stopNear(this.table.thresholds, threshold), held: true });
    this.repaint();
  },
  release() {
    if (this.held) this.commit(this.threshold);
  },
  commit(value) {
    this.held = false;
    link.send({ do: "threshold", value }, (last) => Object.assign(last, { value }));
  },
  repaint() {
    frame ||= requestAnimationFrame(paint);
  },
};
let screen = null;
let host = null;
let serial = null;
let frame = 0;

function paint() {
  cancelAnimationFrame(frame);
  frame = 0;
  screen.paint();
  root.dataset.frames++;
  root.dataset.threshold = view.threshold;
}

function receive(answer) {
  link.heard(answer);
  serial = answer.serial;
  const before = view.table && view.threshold;
  for (const [name, part] of Object.entries(answer.parts)) view[name] = part.value;
  if (answer.state) {
    // Until Python has heard everything, its values are old, and a control would jump back to them.
    const settled = !link.pending.length;
    view.state = answer.state;
    view.row = stopNear(
      view.table.thresholds,
      settled && !view.held ? view.state.threshold : before,
    );
    const fresh = screen?.lang !== view.catalog.lang;
    if (fresh) root.replaceChildren((screen = new Screen(view)).node);
    screen.update({
      scene: fresh || "scene" in answer.parts,
      table: fresh || "table" in answer.parts,
      settled: fresh || settled,
    });
    root.dataset.saved = view.state.threshold;
    paint();
  }
  root.dataset.training = answer.training;
  screen?.showNote(answer.note, answer.training);
  follow(answer.address);
  link.follow(answer, answer.training);
}

export default function ({ data, parentElement, setTriggerValue }) {
  link.trigger = setTriggerValue;
  const restyled = readTheme(parentElement.host);
  const answer = unpack(data);
  if (answer.serial !== serial) receive(answer);
  else if (host !== parentElement) link.ask();
  if (restyled && screen) {
    screen.update({ scene: true, table: true });
    paint();
  }
  if (host !== parentElement)
    attach(parentElement, root, [new URL("threshold.css", import.meta.url)]);
  host = parentElement;
  return () => {
    if (host === parentElement) link.trigger = host = null;
  };
}
