/** The slider, and the menus that say what it acts on. */

import { el } from "../lib/dom.js";
import { explain } from "../lib/tooltip.js";
import { field, numberBox, showMenu, showNumber } from "./fields.js";

const STEPS = 1000;
const KEYS = {
  ArrowLeft: -10,
  ArrowDown: -10,
  ArrowRight: 10,
  ArrowUp: 10,
  PageDown: -100,
  PageUp: 100,
};

export class Toolbar {
  constructor(view) {
    const { words } = (this.view = view);
    const release = () => view.release();
    this.slider = el("input", {
      type: "range",
      min: 0,
      max: 1,
      step: 1 / STEPS,
      "aria-label": words.threshold,
      oninput: () => view.move(this.slider.valueAsNumber),
      onkeydown: (event) => this.press(event),
      // A drag that ends where it began raises no change event.
      onchange: release,
      onpointerup: release,
      onkeyup: release,
      onblur: release,
    });
    for (const side of ["negative", "positive"])
      this.slider.style.setProperty(`--${side}`, view.catalog.colors[side]);
    this.exact = numberBox({ min: 0, max: 1, class: "exact", "aria-label": words.exact }, (value) =>
      view.commit(value),
    );
    explain(this.exact, `${words.threshold_help} ${words.keys}`);
    const ends = el(
      "div.row.soft.ends",
      { "aria-hidden": true },
      el("span", {}, words.lenient),
      el("span.push", {}, words.strict),
    );
    const dial = el(
      "div.dial",
      {},
      el("h2", {}, words.rule),
      this.exact,
      el("div.track", {}, this.slider, ends),
    );

    const menu = (action) =>
      el("select", { onchange: ({ target }) => view.send({ do: action, name: target.value }) });
    [this.split, this.weight, this.pin] = ["split", "reweight", "pin"].map(menu);
    this.output = el("select", {
      onchange: () => view.send({ do: "output", value: +this.output.value }),
    });
    const menus = [
      field("", this.output),
      field(words.rows, this.split, words.rows_help),
      field(words.class_weight, this.weight, words.weight_help),
      field(words["pin.label"], this.pin, words["pin.help"]),
    ];
    this.node = el("div.toolbar", {}, dial, el("div.menus", {}, ...menus));
  }

  press(event) {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    const steps =
      Math.round(this.view.threshold * STEPS) + KEYS[event.key] / (event.shiftKey ? 10 : 1);
    this.view.move(steps / STEPS);
  }

  update({ settled }) {
    const { state, scene, words, locked } = this.view;
    this.slider.disabled = this.exact.disabled = locked;
    this.weight.disabled = state.locked.includes("class-weight");
    this.weight.parentNode.hidden = !state.weights.length;
    this.output.parentNode.hidden = scene.task === "binary";
    this.output.previousSibling.textContent = words[`output.${scene.task}`] ?? "";
    if (!settled) return;
    showMenu(this.output, [...scene.outputs.entries()], state.output);
    showMenu(
      this.split,
      state.splits.map((name) => [name, words[`split.${name}`]]),
      scene.split,
    );
    showMenu(this.weight, state.weights, state.weight);
    showMenu(
      this.pin,
      [["", words["pin.none"]], ["now", words["pin.now"]], ...state.pinnable],
      state.pinned,
    );
  }

  paint() {
    const { threshold } = this.view;
    this.slider.value = threshold;
    this.slider.setAttribute("aria-valuetext", threshold);
    this.slider.style.setProperty("--at", threshold);
    showNumber(this.exact, threshold);
  }
}
