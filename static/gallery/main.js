/** A sweep's gallery: a small picture of the plane for each run. Pressing one opens that run. */

/** @import {Mount, Trigger} from "../lib/messages.js" */
/** @import {Answer, Backdrop, Catalog, Event, Frame, Tile} from "./messages.js" */
import { fresh, readTheme, theme } from "../lib/canvas.js";
import { attach, el, setText } from "../lib/dom.js";
import { marker, shade } from "../lib/markers.js";
import { Plane } from "../lib/plane.js";
import { unpack } from "../lib/wire.js";
import { Surface } from "../stage/surface.js";

const SIDE = 176;
const REPEATS = 4; // a press is sometimes lost while the page reruns

const root = el("div.runs", { "data-testid": "gallery" });
const plane = Object.assign(new Plane(() => {}), { side: SIDE });
const stage = { choices: {} }; // as much of a stage as its painter reads
/** @type {Surface | null} */
let surface = null;
/** @type {Map<number, ReturnType<typeof makeTile>>} by the run's place in the sweep */
const tiles = new Map();
let layout = "";
/** @type {Trigger<Event> | null} */
let trigger = null;
let repeat = 0;
/** @type {number | null} the one that Python has yet to answer */
let press = null;

/** @param {number} place */
function open(place) {
  press = Date.now();
  const event = { place, press };
  /** @param {number} left */
  const send = (left) => {
    trigger?.("event", event);
    if (left) repeat = setTimeout(send, 1000, left - 1);
  };
  clearTimeout(repeat);
  send(REPEATS);
}

/** @param {Answer} answer */
function follow({ answered, refused }) {
  if (press === null || answered !== press) return;
  press = null;
  clearTimeout(repeat);
  const exit = document.querySelector(".st-key-gallery-exit a");
  if (!refused && exit instanceof HTMLElement) exit.click();
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Backdrop} scene
 * @param {Catalog} catalog
 */
function drawPoints(ctx, scene, { colors, levels }) {
  const { places, labels, train } = scene;
  const radius = labels.length < 30 ? 4.5 : 2.2;
  /** @type {import("../lib/markers.js").Stamp[]} */
  const stamps = [];
  labels.forEach((label, i) => {
    const hollow = i >= train;
    const kind = 2 * label + Number(hollow);
    if (!stamps[kind]) {
      const split = hollow ? colors.cv : colors.train;
      const color = scene.showsTarget
        ? split
        : shade(label / levels, colors.negative, colors.positive);
      const look = scene.task === "regression" ? { shape: "circle", color } : scene.classes[label];
      stamps[kind] = marker({ ...look, radius, hollow });
    }
    stamps[kind](ctx, places[2 * i] * SIDE, (1 - places[2 * i + 1]) * SIDE);
  });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Frame | null} frame
 * @param {Backdrop} scene
 * @param {Catalog} catalog
 */
function paint(canvas, frame, scene, catalog) {
  const ctx = fresh(canvas, SIDE, SIDE);
  if (frame) {
    const shown = Object.assign(stage, { frame, scene, catalog });
    surface ??= new Surface(shown, plane);
    surface.paint(ctx);
    ctx.globalCompositeOperation = "destination-over";
  }
  drawPoints(ctx, scene, catalog);
  if (frame) ctx.drawImage(plane.surface, 0, 0, SIDE, SIDE);
  ctx.globalCompositeOperation = "source-over";
}

/**
 * @param {Tile} tile
 * @param {string} hint
 */
function makeTile({ place, name, title }, hint) {
  const [canvas, note] = [el("canvas"), el("span.note")];
  const caption = el("span.caption", {}, el("span.name", {}, name), note);
  const props = { title: hint, "aria-label": title, onclick: () => open(place) };
  return { canvas, note, node: el("button.tile", props, canvas, caption), state: "" };
}

/** @param {Answer} answer */
function arrange({ groups, hint, columns }) {
  tiles.clear();
  const sections = groups.map((group) => {
    const nodes = group.tiles.map((tile) => {
      const made = makeTile(tile, hint);
      tiles.set(tile.place, made);
      return made.node;
    });
    return el(
      "section",
      {},
      group.title && el("h3", {}, group.title),
      el("div.tiles", {}, ...nodes),
    );
  });
  root.style.setProperty("--columns", `${columns}`);
  root.classList.toggle("grouped", Boolean(groups[0].title));
  root.replaceChildren(...sections);
}

/** @param {Mount<Answer, Event>} component */
export default function ({ data, parentElement, setTriggerValue }) {
  trigger = setTriggerValue;
  readTheme(parentElement.host);
  const gallery = unpack(data);
  follow(gallery);
  if (gallery.layout !== layout) arrange(gallery);
  layout = gallery.layout;
  const runs = gallery.groups.flatMap((group) => group.tiles);
  for (const { place, frame, backdrop, note, mark, epoch } of runs) {
    const tile = tiles.get(place);
    if (!tile) continue;
    setText(tile.note, note);
    tile.node.dataset.mark = mark;
    tile.node.disabled = !frame;
    const state = [epoch, frame?.scale, theme.ink].join();
    if (tile.state !== state)
      paint(tile.canvas, frame, gallery.backdrops[backdrop], gallery.catalog);
    tile.state = state;
  }
  if (root.parentNode !== parentElement)
    attach(parentElement, root, [new URL("gallery.css", import.meta.url)]);
  return () => {
    if (trigger === setTriggerValue) trigger = null;
  };
}
