/** The race down the loss. Python sends every racer's whole path, and this plays them. */

import { readTheme } from "../lib/canvas.js";
import { Chooser } from "../lib/chooser.js";
import { attach, el, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { unpack } from "../lib/wire.js";
import { BowlView } from "./bowl.js";
import { Curves, RatePanel, Standings } from "./panels.js";
import { Timeline } from "./timeline.js";

let race = null;
let side = null; // the panels, which are built anew for another language or theme
let draggedRate = null; // while the rate is dragged, whole paths follow it instead of replaying
let frames = 0;

const chooser = new Chooser();
const timeline = new Timeline(paint);
const bowl = new BowlView((start) => choose({ start }), paint);
const play = el("button.primary", { onclick: playOrPause });
const scrubber = el("input", { type: "range", min: 0, max: 1, step: 0.004 });
scrubber.oninput = () => timeline.seek(Number(scrubber.value));
const clock = el("span.figure.clock");
const verdict = el("p.verdict", { role: "status", "data-testid": "verdict" });
const right = el("div.side");
const left = el("div.main", {}, bowl.node, el("div.row.player", {}, play, scrubber, clock));
const root = el("div.race", { "data-testid": "race" }, left, right);

function choose(values, dragged = false) {
  draggedRate = dragged ? values.rate : null;
  chooser.choose(values);
  side.rate.show(race.rate, chooser.pending.rate ?? race.rate.value);
  paint();
}

function singleOut(name) {
  bowl.singledOut = name;
  paint();
}

function playOrPause() {
  if (timeline.playing) timeline.seek(timeline.share);
  else timeline.play(timeline.share < 1 ? timeline.share : 0);
}

function paint() {
  if (!side) return;
  const { words } = race;
  const { time, share, playing } = timeline;
  const running = race.racers.filter(({ times }) => times);
  bowl.draw(running, chooser.pending.start ?? race.start, time);
  side.standings.draw(race, chooser.pending.racers ?? running.map(({ name }) => name), time);
  side.curves.draw(race, time);
  scrubber.value = share;
  const now = race.clock === "epochs" ? time.toFixed(2) : count(Math.floor(time + 1e-9));
  setText(clock, `${words[race.clock]} ${now} / ${count(race.length)}`);
  setText(play, playing ? words.pause : share < 1 ? words.play : words.replay);
  Object.assign(root.dataset, { frames: ++frames, time, start: race.start.join() });
}

function buildSide() {
  const { words } = race;
  side = {
    language: words.rate,
    rate: new RatePanel(words, race.rate, (rate, dragged) => choose({ rate }, dragged)),
    standings: new Standings(words, race.racers, (racers) => choose({ racers }), singleOut),
    curves: new Curves(words, side?.curves.tabs.current, paint),
  };
  right.replaceChildren(side.rate.node, verdict, side.standings.node, side.curves.node);
  scrubber.setAttribute("aria-label", words.time);
}

function show(next) {
  const before = race;
  race = next;
  if (readTheme(root) || side?.language !== race.words.rate) buildSide();
  if (before && before.setUps !== race.setUps) side.curves.tabs.show("loss");
  bowl.show(race.bowl, race.words);
  side.rate.show(race.rate, chooser.pending.rate ?? race.rate.value);
  side.curves.show(race);
  setText(verdict, race.verdict);
  timeline.length = race.length;
  const following = draggedRate !== null && before?.rate.value !== race.rate.value;
  if (before?.race === race.race) paint();
  else if (following || matchMedia("(prefers-reduced-motion: reduce)").matches) timeline.seek(1);
  else timeline.play(0);
  if (!("rate" in chooser.pending)) draggedRate = null;
}

export default function render({ data, parentElement, setTriggerValue }) {
  const next = unpack(data);
  chooser.connect(setTriggerValue, next);
  attach(parentElement, root, [new URL("style.css", import.meta.url)]).then(() => show(next));
  return () => chooser.disconnect();
}
