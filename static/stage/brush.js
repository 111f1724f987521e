/** What the pointer does on the plane: add, spray, move or erase. */

const GRAB = 14; // pixels
const RUBBER = 16;
const SPRAY = { spread: 16, every: 45 }; // pixels; milliseconds

function gaussian() {
  return Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
}

/** @param {import("../lib/plane.js").Plane} plane */
export function listenToPointer(stage, plane) {
  const { area } = plane;
  let gesture = null; // {place, edits, point, timer}

  const fresh = ([u, v], nextClass = false) => {
    const { choices, scene } = stage;
    const label =
      scene.task === "regression"
        ? choices.level
        : (choices.label + nextClass) % scene.classes.length;
    return { u, v, label, split: +choices.cv };
  };
  const edit = (added, removed) => stage.sketch.edit(added, removed, gesture.edits++ > 0);
  const spray = () => {
    const place = gesture.place.map((at) => at + (gaussian() * SPRAY.spread) / plane.side);
    if (place.every((at) => at >= 0 && at <= 1)) edit([fresh(place)]);
  };
  const erase = () => {
    const under = stage.sketch.near(...gesture.place, RUBBER / plane.side);
    if (under.length) edit([], under);
  };

  area.oncontextmenu = (event) => event.preventDefault();
  area.onpointerdown = (event) => {
    if (gesture || event.button === 1) return;
    area.setPointerCapture(event.pointerId);
    gesture = { place: plane.placeOf(event), edits: 0, pointer: event.pointerId };
    const { tool } = stage.choices;
    // A finger may be starting to scroll the page, so its point waits until it lifts.
    if (tool === "add" && event.pointerType !== "touch")
      edit([fresh(gesture.place, event.button === 2)]);
    if (tool === "erase") erase();
    if (tool === "move")
      gesture.point = stage.sketch
        .near(...gesture.place, GRAB / plane.side)
        .find((p) => stage.sketch.canMove(p));
    if (tool === "spray") {
      spray();
      gesture.timer = setInterval(spray, SPRAY.every);
    }
  };
  area.addEventListener("pointermove", (event) => {
    if (gesture?.pointer !== event.pointerId) return;
    const [u, v] = (gesture.place = plane.placeOf(event));
    if (stage.choices.tool === "erase") erase();
    if (gesture.point) {
      const from = gesture.point;
      gesture.point = { u, v, label: from.label, split: from.split };
      edit([gesture.point], [from]);
    }
  });
  area.onpointerup = area.onpointercancel = (event) => {
    if (gesture?.pointer !== event.pointerId) return;
    if (event.type === "pointerup" && stage.choices.tool === "add" && !gesture.edits)
      edit([fresh(gesture.place)]);
    clearInterval(gesture.timer);
    gesture = null;
  };
}
