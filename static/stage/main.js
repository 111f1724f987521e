/** The stage's entry point. Its state lives here, at module level, so that it survives a remount. */

import { follow } from "../address/follow.js";
import { readTheme } from "../lib/canvas.js";
import { attach, el } from "../lib/dom.js";
import { Link } from "../lib/link.js";
import { unpack } from "../lib/wire.js";
import { Player } from "./player.js";
import { Screen } from "./screen.js";

const root = el("div.stage", { "data-testid": "stage", "data-frames": 0 });
const link = new Link((online) => screen?.showConnection(online));
link.view = { weights: null, focus: null };
const player = new Player(paint);

/** What every part of the stage reads. `choices` are the visitor's, and outlast a change of language. */
const stage = {
  root,
  link,
  catalog: null,
  points: null,
  scene: null,
  answer: null,
  frame: null,
  choices: { tool: "add", label: 1, level: 85, cv: false, splits: [true, true, false] },
  /** Tell Python, and freeze the picture if that ends the run's motion. */
  send(event, merge) {
    if (["pause", "reset", "seek", "step", "batch"].includes(event.do)) player.clear();
    link.send(event, merge);
  },
};
let screen = null;
let host = null;
let painted = 0;

function paint(frame) {
  if (frame.step !== stage.frame?.step) root.dataset.frames = ++painted;
  root.dataset.epoch = frame.epoch;
  stage.frame = frame;
  screen.paint();
}

function receive(answer) {
  link.heard(answer);
  stage.answer = answer;
  for (const [name, part] of Object.entries(answer.parts)) stage[name] = part.value;
  if (screen?.lang !== stage.catalog.lang) screen = new Screen(stage);

  // Frames from before a change no longer fit the scene.
  const jump = answer.parts.scene || !answer.moving;
  if (jump) {
    player.clear();
    stage.frame = { ...answer.frames.at(-1), step: stage.frame?.step };
  }
  screen.update(Boolean(answer.parts.scene));
  if (jump) paint(answer.frames.at(-1));
  else if (!link.pending.some((event) => event.do === "pause")) player.add(answer.frames);
  follow(answer.address);
  link.follow(answer, answer.moving || answer.curve?.running);
}

export default function ({ data, parentElement, setTriggerValue }) {
  link.trigger = setTriggerValue;
  const restyled = readTheme(parentElement.host);
  const answer = unpack(data);
  if (answer.serial !== stage.answer?.serial) receive(answer);
  else if (host !== parentElement) link.ask();
  if (restyled) screen.redraw();
  if (host !== parentElement) attach(parentElement, root, [new URL("stage.css", import.meta.url)]);
  host = parentElement;
  return () => {
    if (host === parentElement) link.trigger = host = null;
  };
}
