/** One-click thresholds, the costs behind one of them, and the test result. Python does the choosing. */

import { el, fill, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { explain } from "../lib/tooltip.js";
import { numberBox, numberIn, showNumber } from "./fields.js";
import { OUTCOMES } from "./stops.js";

export class Choices {
  constructor(view) {
    const { words } = (this.view = view);
    Object.assign(this, { costs: {}, wanted: {}, buttons: [] });
    const go = (name) =>
      view.send({
        do: "choose",
        name,
        value: name in this.wanted ? numberIn(this.wanted[name]) : null,
      });
    const button = (name) => {
      this.buttons.push(el("button", { onclick: () => go(name) }, words[`choose.${name}`]));
      return this.buttons.at(-1);
    };
    const cost = (name) => {
      this.costs[name] = numberBox({ min: 0 }, (value) => view.send({ do: "cost", name, value }));
      return el("label.key", {}, words[`choose.${name}`], this.costs[name]);
    };
    const wanted = (name) => {
      const props = {
        min: 0,
        max: 1,
        "aria-label": words[`choose.wanted_${name}`],
        onkeyup: ({ key }) => key === "Enter" && go(name),
      };
      this.wanted[name] = numberBox(props, (value) => view.send({ do: "wanted", name, value }));
      return el(
        "div.joined",
        {},
        explain(button(name), words[`choose.${name}_help`]),
        this.wanted[name],
      );
    };
    this.title = el("h2");
    this.reveal = explain(
      el("button", { onclick: () => view.send({ do: "reveal" }) }, words.reveal),
      words.reveal_help,
    );
    this.test = el("p.small", { role: "status", "data-testid": "test" });
    const rows = [
      [this.title, el("span.push"), button("f1"), button("cost")],
      [cost("miss"), el("span.push"), cost("false_alarm")],
      [wanted("precision"), el("span.push"), wanted("recall")],
    ];
    const final = el("div.row.final", {}, this.reveal, this.test);
    this.node = el(
      "section.card.choices",
      {},
      ...rows.map((row) => el("div.row", {}, ...row)),
      final,
    );
  }

  update({ settled }) {
    const { state, words, locked } = this.view;
    setText(this.title, fill(words["choose.title"], { split: words[`split.${state.splits[0]}`] }));
    for (const button of this.buttons) button.disabled = locked;
    if (!settled) return;
    for (const group of ["costs", "wanted"]) {
      for (const [name, input] of Object.entries(this[group]))
        showNumber(input, state[group][name]);
    }
  }

  paint() {
    const { state, words, threshold } = this.view;
    const test = threshold === state.threshold && state.test;
    this.reveal.hidden = Boolean(test) || !state.testRows;
    this.test.classList.toggle("soft", !test);
    // Mid-drag, the figures and the note of a revealed test belong to another threshold.
    if (!test) return setText(this.test, state.test ? "" : state.testNote);
    const counts = Object.fromEntries(OUTCOMES.map((name) => [name, count(test[name][0])]));
    setText(this.test, `${fill(words.revealed, counts)}\n${state.testNote}`.trim());
  }
}
