/** The confusion matrix, and the figures that follow from it. */

import { el, fill, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { swatch } from "../lib/markers.js";
import { explain } from "../lib/tooltip.js";
import { looks, OUTCOMES, share } from "./stops.js";

/** Each figure's working, from the counts as text. Its value comes from Python's table. */
const WORKING = {
  precision: ({ tp, fp }) => `${tp} / (${tp} + ${fp})`,
  recall: ({ tp, fn }) => `${tp} / (${tp} + ${fn})`,
  f1: ({ tp, fp, fn }) => `2×${tp} / (2×${tp} + ${fp} + ${fn})`,
  accuracy: ({ tp, tn, all }) => `(${tp} + ${tn}) / ${all}`,
  specificity: ({ tn, fp }) => `${tn} / (${tn} + ${fp})`,
};
const NAMES = [...Object.keys(WORKING), "cost", "auc", "average_precision"];
const COLUMNS = ["model", "pinned", "baseline", "test"];

const worded = (name, value) =>
  name === "cost" ? count(Number(value.toPrecision(12))) : share(value);

export class Figures {
  constructor(view) {
    const { words } = (this.view = view);
    this.matrix = el("table.matrix", { "aria-label": words.matrix });
    this.heads = COLUMNS.map((column) => el("th", { scope: "col" }, words[`column.${column}`]));
    this.rows = NAMES.map((name) => {
      const working = name in WORKING && el("span.working", { "data-testid": `${name}-working` });
      const cells = COLUMNS.map((column) =>
        el(
          `td.${column}`,
          { "data-testid": column === "model" ? name : `${column}-${name}` },
          el("span"),
        ),
      );
      const title = explain(
        el("th", { scope: "row" }, words[`figure.${name}`], working),
        words[`meaning.${name}`],
      );
      return { name, working, cells, node: el(working ? "tr.worked" : "tr", {}, title, ...cells) };
    });
    this.scores = el(
      "table.scores",
      {},
      el("tr", {}, el("td"), ...this.heads),
      ...this.rows.map(({ node }) => node),
    );
    this.node = el("section.card.tally", {}, this.matrix, this.scores);
  }

  update(news) {
    if (!news.scene) return;
    const { view } = this;
    const { scene, words, catalog } = view;
    const light = (name) => () => Object.assign(view, { lit: name }).repaint();
    this.counts = {};
    const cells = OUTCOMES.map((name) => {
      const look = looks(catalog.colors)[name];
      this.counts[name] = el("b", { "data-testid": name });
      const title = el("span.key.small", {}, swatch(look), words[`outcome.${name}`]);
      const [on, off] = [light(name), light(null)];
      const props = {
        tabindex: 0,
        style: `--color: ${look.color}`,
        onpointerenter: on,
        onfocus: on,
        onpointerleave: off,
        onblur: off,
      };
      return el(
        "td",
        props,
        title,
        el("span.row", {}, el("span.soft.small", {}, name.toUpperCase()), this.counts[name]),
      );
    });
    const head = (scope, key, side) =>
      el("th", { scope }, el("span", {}, fill(words[key], { name: scene.sides[side] })));
    this.matrix.replaceChildren(
      el("tr", {}, el("th.corner"), head("col", "called", 1), head("col", "called", 0)),
      el("tr", {}, head("row", "actual", 1), ...cells.slice(0, 2)),
      el("tr", {}, head("row", "actual", 0), ...cells.slice(2)),
    );
  }

  paint() {
    const { table, state, scene, row, threshold, words } = this.view;
    const counts = { all: count(scene.rows) };
    for (const name of OUTCOMES)
      setText(this.counts[name], (counts[name] = count(table.model[name][row])));
    const sources = [
      table.model,
      table.pinned,
      table.baseline,
      threshold === state.threshold ? state.test : null,
    ];
    this.heads.forEach((head, k) => (head.hidden = !sources[k]));
    this.scores.classList.toggle("crowded", sources.filter(Boolean).length > 2);
    for (const { name, working, cells } of this.rows) {
      // A column of one row holds at every threshold.
      const values = sources.map(
        (source) => source && source[name][source[name].length > 1 ? row : 0],
      );
      const why = Number.isNaN(values[0]) && words[`why.${name}`];
      cells.forEach((cell, k) => {
        cell.hidden = !sources[k];
        if (sources[k])
          setText(
            cell.firstChild,
            k === 0 && why ? fill(words.undefined, { why }) : worded(name, values[k]),
          );
      });
      cells[0].classList.toggle("undefined", Boolean(why));
      if (working) setText(working, WORKING[name](counts));
    }
  }
}
