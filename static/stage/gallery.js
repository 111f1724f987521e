/** Pictures of the best-known data sets, one click away. */

/** @import {Catalog, Thumbnail} from "./messages.js" */
/** @import {Stage} from "./stage.js" */
import { fresh } from "../lib/canvas.js";
import { el } from "../lib/dom.js";
import { shade } from "../lib/markers.js";
import { explain } from "../lib/tooltip.js";
import { change, icon } from "./controls.js";

const SIZE = 48;

/**
 * @param {Thumbnail} set
 * @param {Catalog} catalog
 */
function thumbnail({ places, labels, shaded }, { colors, limits }) {
  const canvas = el("canvas");
  const ctx = fresh(canvas, SIZE, SIZE);
  if (!labels.length) return icon("add");
  for (const [i, label] of [...labels.entries()].sort(([, a], [, b]) => a - b)) {
    const [x, y] = [places[2 * i], 255 - places[2 * i + 1]].map((at) => (at / 255) * SIZE);
    ctx.fillStyle = shaded
      ? shade(label / limits.levels, colors.negative, colors.positive)
      : colors.series[label];
    ctx.beginPath();
    ctx.arc(x, y, shaded ? 2.6 : 1.3, 0, 2 * Math.PI);
    ctx.fill();
  }
  return canvas;
}

export class Gallery {
  /** @param {Stage} stage */
  constructor(stage) {
    const { catalog, words } = stage;
    this.stage = stage;
    const names = Object.fromEntries(catalog.controls.dataset.options);
    this.buttons = catalog.gallery.map((set) => {
      const onclick = () => change(stage, { dataset: set.name });
      const props = { value: set.name, "aria-label": names[set.name], onclick };
      return explain(el("button", props), names[set.name]);
    });
    this.node = el("div.gallery", { role: "group", "aria-label": words.gallery }, ...this.buttons);
  }

  /** @param {boolean} [restyled] */
  rebuild(restyled) {
    const { catalog } = this.stage;
    if (!restyled && this.buttons[0].firstChild) return;
    for (const [i, button] of this.buttons.entries())
      button.replaceChildren(thumbnail(catalog.gallery[i], catalog));
  }

  showSettings() {
    const { settings, locked } = this.stage.scene;
    this.node.hidden = locked.includes("dataset");
    for (const button of this.buttons)
      button.setAttribute("aria-pressed", `${button.value === settings.dataset}`);
  }
}
