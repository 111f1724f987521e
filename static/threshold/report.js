/** For several classes: the full confusion matrix, with each class's figures beside its row. */

/** @import {News, View} from "./view.js" */
import { el, fill } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { share } from "./stops.js";

const FIGURES = /** @type {const} */ (["precision", "recall", "f1"]);

export class Report {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.node = el("section.card.report", { "data-testid": "report" });
  }

  /** @param {News} news */
  update(news) {
    const { view } = this;
    const { scene, state, words, catalog } = view;
    const { report, outputs } = scene;
    this.node.hidden = !report;
    if (!news.scene || !report) return;
    const rows = outputs.map((name, actual) => {
      const cells = Array.from(
        report.matrix.subarray(actual * outputs.length, (actual + 1) * outputs.length),
        (n, called) => {
          if (!n) return el("td.none", {}, "0");
          const color = actual === called ? catalog.colors.train : catalog.colors.error;
          const strength = 12 + (40 * n) / report.rows[actual];
          return el(
            "td",
            { style: `background: color-mix(in srgb, ${color} ${strength}%, transparent)` },
            count(n),
          );
        },
      );
      const props = {
        "aria-pressed": `${actual === state.output}`,
        onclick: () => view.send({ do: "output", value: actual }),
      };
      const figures = [
        count(report.rows[actual]),
        ...FIGURES.map((figure) => share(report[figure][actual])),
      ];
      return el(
        "tr",
        {},
        el("th", { scope: "row" }, el("button", props, name)),
        ...cells,
        ...figures.map((text) => el("td.figure", {}, text)),
      );
    });
    const titles = [
      ...outputs,
      words["report.rows"],
      ...FIGURES.map((figure) => words[`figure.${figure}`]),
    ];
    const head = el(
      "tr",
      {},
      el("td.soft.small", {}, words["report.corner"]),
      ...titles.map((title) => el("th", { scope: "col" }, title)),
    );
    const caption = fill(words["report.caption"], {
      right: count(report.right),
      rows: count(scene.rows),
    });
    const focused = this.node.matches(":focus-within");
    this.node.replaceChildren(
      el("div.row.wrap", {}, el("h2", {}, words["report.title"]), el("span.soft", {}, caption)),
      el(
        "div.scroll",
        { tabindex: 0 },
        el("table", { "aria-label": words["report.title"] }, head, ...rows),
      ),
    );
    if (focused) rows[state.output].querySelector("button")?.focus();
  }
}
