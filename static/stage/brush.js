/** What the pointer does on the plane: add, spray, move or erase. */

/** @import {Point} from "./points.js" */
/** @import {Stage} from "./stage.js" */

const GRAB = 14; // pixels
const RUBBER = 16;
const SPRAY = { spread: 16, every: 45 }; // pixels; milliseconds

/**
 * @typedef {object} Gesture from a press to its release
 * @property {number} pointer
 * @property {number[]} place
 * @property {number} edits made so far
 * @property {Point} [point] being dragged
 * @property {number} [timer] for spraying
 */

function gaussian() {
  return Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
}

/**
 * @param {Stage} stage
 * @param {import("../lib/plane.js").Plane} plane
 */
export function listenToPointer(stage, plane) {
  const { area } = plane;
  /** @type {Gesture | null} */
  let current = null;

  /** @param {number[]} place */
  const fresh = ([u, v], nextClass = false) => {
    const { choices, scene } = stage;
    const label =
      scene.task === "regression"
        ? choices.level
        : (choices.label + Number(nextClass)) % scene.classes.length;
    return { u, v, label, split: +choices.cv };
  };
  /** @type {(gesture: Gesture, added: Point[], removed?: Point[]) => void} */
  const edit = (gesture, added, removed) => stage.sketch.edit(added, removed, gesture.edits++ > 0);
  /** @type {(gesture: Gesture, pixels: number) => Point[]} */
  const under = ({ place: [u, v] }, pixels) => stage.sketch.near(u, v, pixels / plane.side);
  /** @param {Gesture} gesture */
  const spray = (gesture) => {
    const place = gesture.place.map((at) => at + (gaussian() * SPRAY.spread) / plane.side);
    if (place.every((at) => at >= 0 && at <= 1)) edit(gesture, [fresh(place)]);
  };
  /** @param {Gesture} gesture */
  const erase = (gesture) => {
    const points = under(gesture, RUBBER);
    if (points.length) edit(gesture, [], points);
  };

  area.oncontextmenu = (event) => event.preventDefault();
  area.onpointerdown = (event) => {
    if (current || event.button === 1) return;
    area.setPointerCapture(event.pointerId);
    /** @type {Gesture} */
    const gesture = { place: plane.placeOf(event), edits: 0, pointer: event.pointerId };
    current = gesture;
    const { tool } = stage.choices;
    // A finger may be starting to scroll the page, so its point waits until it lifts.
    if (tool === "add" && event.pointerType !== "touch")
      edit(gesture, [fresh(gesture.place, event.button === 2)]);
    if (tool === "erase") erase(gesture);
    if (tool === "move") gesture.point = under(gesture, GRAB).find((p) => stage.sketch.canMove(p));
    if (tool === "spray") {
      spray(gesture);
      // Leaving the page takes the plane away, and no release then comes.
      const again = () => (area.isConnected ? spray(gesture) : end(gesture));
      gesture.timer = setInterval(again, SPRAY.every);
    }
  };
  area.addEventListener("pointermove", (event) => {
    const gesture = current;
    if (gesture?.pointer !== event.pointerId) return;
    gesture.place = plane.placeOf(event);
    if (stage.choices.tool === "erase") erase(gesture);
    if (gesture.point) {
      const [from, [u, v]] = [gesture.point, gesture.place];
      gesture.point = { u, v, label: from.label, split: from.split };
      edit(gesture, [gesture.point], [from]);
    }
  });
  /** @param {Gesture} gesture */
  const end = (gesture) => {
    clearInterval(gesture.timer);
    current = null;
  };
  area.onpointerup = area.onpointercancel = (event) => {
    const gesture = current;
    if (gesture?.pointer !== event.pointerId) return;
    if (event.type === "pointerup" && stage.choices.tool === "add" && !gesture.edits)
      edit(gesture, [fresh(gesture.place)]);
    end(gesture);
  };
}
