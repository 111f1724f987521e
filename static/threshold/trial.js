/** Type in a row, and see its probability and the decision. */

import { el, fill, optionsOf, setText } from "../lib/dom.js";
import { field, numberBox, numberIn, showNumber } from "./fields.js";
import { beside } from "./stops.js";

export class Trial {
  constructor(view) {
    this.view = view;
    this.title = el("h2");
    this.verdict = el("output.verdict", { "data-testid": "verdict", "aria-live": "off" });
    this.fields = el("div.cells");
    this.notes = el("p.soft.small");
    this.node = el(
      "section.card.trial",
      {},
      el("div.row", {}, this.title, this.verdict),
      this.fields,
      this.notes,
    );
  }

  control({ column, categories }) {
    const enter = (value) => this.view.send({ do: "type", cells: { [column]: value } });
    if (categories.length)
      return el(
        "select",
        { onchange: ({ target }) => enter(+target.value) },
        ...optionsOf([...categories.entries()]),
      );
    return numberBox({ oninput: ({ target }) => enter(numberIn(target)) });
  }

  update(news) {
    const { scene, state, words } = this.view;
    const key = JSON.stringify(scene.form);
    if (key !== this.key) {
      this.key = key;
      this.controls = scene.form.map((column) => this.control(column));
      this.fields.replaceChildren(
        ...scene.form.map(({ title }, i) => field(title, this.controls[i])),
      );
    }
    setText(this.title, words[scene.customers ? "try.customer" : "try.row"]);
    const notes = scene.report
      ? [fill(words["try.likeliest"], { name: scene.outputs[state.tried.likeliest] })]
      : [];
    const outside = scene.form.find(
      ({ column, low, high }) => state.typed[column] < low || state.typed[column] > high,
    );
    if (outside) notes.push(fill(words["try.outside"], outside));
    setText(this.notes, notes.join(" "));
    if (!news.settled) return;
    scene.form.forEach(({ column, typical }, i) => {
      // An empty box stands for the typical value, which shows through it.
      const control = this.controls[i];
      if (control.options) control.value = state.typed[column] ?? typical;
      else {
        control.placeholder = Number(typical.toPrecision(5));
        showNumber(control, state.typed[column] ?? "");
      }
    });
  }

  paint() {
    const { scene, state, words, threshold, catalog } = this.view;
    const [p] = state.tried.probability;
    const called = p >= threshold;
    const values = {
      p: beside(p, threshold),
      sign: called ? "≥" : "<",
      threshold,
      name: scene.sides[+called],
    };
    setText(this.verdict, Number.isNaN(p) ? "–" : fill(words["try.verdict"], values));
    this.verdict.style.setProperty(
      "--color",
      called ? catalog.colors.positive : catalog.colors.negative,
    );
  }
}
