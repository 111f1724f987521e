/** The race down the loss. Python sends every racer's whole path, and this plays them. */

/** @import {Mount} from "../lib/messages.js" */
/** @import {Answer, RacerName, Said, Values} from "./messages.js" */
import { readTheme } from "../lib/canvas.js";
import { Chooser } from "../lib/chooser.js";
import { attach, el, setText } from "../lib/dom.js";
import { count, fixed } from "../lib/format.js";
import { unpack } from "../lib/wire.js";
import { BowlView } from "./bowl.js";
import { Curves, RatePanel, Standings } from "./panels.js";
import { isRunning, Timeline } from "./timeline.js";

/**
 * The panels, which are built anew for another language or theme.
 * @typedef {{language: string, rate: RatePanel, standings: Standings, curves: Curves}} Side
 */

/** @type {{race: Answer, side: Side} | null} */
let shown = null;
let dragging = false; // while the rate is dragged, whole paths follow it instead of replaying
let frames = 0;

/** @type {Chooser<Values>} */
const chooser = new Chooser();
const timeline = new Timeline(paint);
const bowl = new BowlView((start) => choose({ start }), paint);
const play = el("button.primary", { onclick: playOrPause });
const scrubber = el("input", { type: "range", min: 0, max: 1, step: 0.004 });
scrubber.oninput = () => timeline.seek(scrubber.valueAsNumber);
const clock = el("span.figure.clock");
const verdict = el("p.verdict", { role: "status", "data-testid": "verdict" });
const right = el("div.side");
const left = el("div.main", {}, bowl.node, el("div.row.player", {}, play, scrubber, clock));
const root = el("div.race", { "data-testid": "race" }, left, right);

/** @param {Partial<Values>} values */
function choose(values, dragged = false) {
  dragging = dragged;
  chooser.choose(values);
  showRate();
  paint();
}

function showRate() {
  shown?.side.rate.show(shown.race.rate, chooser.pending.rate ?? shown.race.rate.value);
}

/** @param {RacerName | null} name */
function singleOut(name) {
  bowl.singledOut = name;
  paint();
}

function playOrPause() {
  if (timeline.playing) timeline.seek(timeline.share);
  else timeline.play(timeline.share < 1 ? timeline.share : 0);
}

function paint() {
  if (!shown) return;
  const { race, side } = shown;
  const { words } = race;
  const { time, share, playing } = timeline;
  const running = race.racers.filter(isRunning);
  bowl.draw(running, chooser.pending.start ?? race.start, time);
  side.standings.draw(race, chooser.pending.racers ?? running.map(({ name }) => name), time);
  side.curves.draw(race, time);
  scrubber.valueAsNumber = share;
  const now = race.clock === "epochs" ? fixed(time, 2) : count(Math.floor(time + 1e-9));
  setText(clock, `${words[race.clock]} ${now} / ${count(race.length)}`);
  setText(play, playing ? words.pause : share < 1 ? words.play : words.replay);
  Object.assign(root.dataset, { frames: ++frames, time, start: race.start.join() });
}

/**
 * @param {Answer} race
 * @returns {Side}
 */
function buildSide({ words, rate, racers }) {
  const side = {
    language: words.rate,
    rate: new RatePanel(words, rate, (value, dragged) => choose({ rate: value }, dragged)),
    standings: new Standings(words, racers, (ticked) => choose({ racers: ticked }), singleOut),
    curves: new Curves(words, shown?.side.curves.tabs.current, paint),
  };
  right.replaceChildren(side.rate.node, verdict, side.standings.node, side.curves.node);
  scrubber.setAttribute("aria-label", words.time);
  return side;
}

/** @param {Answer} race */
function show(race) {
  const before = shown?.race;
  const restyled = readTheme(root);
  const side = !restyled && shown?.side.language === race.words.rate ? shown.side : buildSide(race);
  shown = { race, side };
  const afresh = before?.setUps !== race.setUps;
  if (afresh) side.curves.tabs.show("loss");
  bowl.show(race.bowl, race.words);
  showRate();
  side.curves.show(race);
  setText(verdict, race.verdict);
  timeline.length = race.length;
  const following = dragging && before?.rate.value !== race.rate.value;
  if (!afresh && before?.race === race.race) paint();
  else if (following || matchMedia("(prefers-reduced-motion: reduce)").matches) timeline.seek(1);
  else timeline.play(0);
  if (!("rate" in chooser.pending)) dragging = false;
}

/** @param {Mount<Answer, Said>} mount */
export default function render({ data, parentElement, setTriggerValue }) {
  const race = unpack(data);
  chooser.connect(setTriggerValue, race);
  attach(parentElement, root, [new URL("style.css", import.meta.url)]).then(() => show(race));
  return () => chooser.disconnect();
}
