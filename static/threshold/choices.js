/** One-click thresholds, the costs behind one of them, and the test result. Python does the choosing. */

/** @import {Event, Goal} from "./messages.js" */
/** @import {News, View} from "./view.js" */
import { el, fill, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { explain } from "../lib/tooltip.js";
import { Box } from "./fields.js";
import { OUTCOMES } from "./stops.js";

export class Choices {
  /** @type {Box[]} */
  boxes = [];
  /** @type {HTMLButtonElement[]} */
  goals = [];

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    const { words } = view;
    this.title = el("h2");
    this.reveal = explain(this.button(words.reveal, { do: "reveal" }), words.reveal_help);
    this.test = el("p.small", { role: "status", "data-testid": "test" });
    this.node = el(
      "section.card.choices",
      {},
      el("div.row", {}, this.title, el("span.push"), this.goal("f1"), this.goal("cost")),
      el("div.row.pair", {}, this.cost("miss"), this.cost("false_alarm")),
      el("div.row.pair", {}, this.wanted("precision"), this.wanted("recall")),
      el("div.row.final", {}, this.reveal, this.test),
    );
  }

  /**
   * Send an event, after whatever is typed in the boxes that it may depend on.
   * @param {Event} event
   */
  act(event) {
    for (const box of this.boxes) box.finish();
    this.view.send(event);
  }

  /**
   * @param {string} label
   * @param {Event} event
   */
  button(label, event) {
    const button = el("button", { onclick: () => this.act(event) }, label);
    // Leaving a box now would send its cost, and a longer total could move the button mid-click.
    button.onmousedown = (press) => {
      if (this.boxes.some((box) => box.typing)) press.preventDefault();
    };
    return button;
  }

  /** @param {Goal} name */
  goal(name) {
    const button = this.button(this.view.words[`choose.${name}`], { do: "choose", name });
    this.goals.push(button);
    return button;
  }

  /** @param {string} name */
  box(name) {
    const box = new Box(this.view, name, { inputmode: "decimal" });
    this.boxes.push(box);
    return box.node;
  }

  /** @param {"miss" | "false_alarm"} name */
  cost(name) {
    return el("label.key", {}, this.view.words[`choose.${name}`], this.box(name));
  }

  /** @param {"precision" | "recall"} name */
  wanted(name) {
    const { words } = this.view;
    const input = this.box(name);
    input.setAttribute("aria-label", words[`choose.wanted_${name}`]);
    input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing) this.act({ do: "choose", name });
    });
    return el("div.joined", {}, explain(this.goal(name), words[`choose.${name}_help`]), input);
  }

  /** @param {News} news */
  update({ settled }) {
    const { state, words, locked } = this.view;
    setText(this.title, fill(words["choose.title"], { split: words[`split.${state.splits[0]}`] }));
    for (const button of this.goals) button.disabled = locked;
    if (settled) for (const box of this.boxes) box.update();
  }

  paint() {
    const { state, words, test } = this.view;
    this.reveal.hidden = Boolean(test) || !state.testRows;
    this.test.classList.toggle("soft", !test);
    if (test) {
      const counts = Object.fromEntries(OUTCOMES.map((name) => [name, count(test[name][0])]));
      setText(this.test, `${fill(words.revealed, counts)}\n${state.testNote}`.trim());
    } else {
      // Mid-drag, the note is still about figures that the drag has hidden.
      setText(this.test, state.test ? "" : state.testNote);
    }
  }
}
