/** Lays out the stage's parts, and hands each one the news. */

import { el, setText } from "../lib/dom.js";
import { Tabs } from "../lib/tabs.js";
import { Tooltip } from "../lib/tooltip.js";
import { Board } from "./board.js";
import { Curves } from "./curves.js";
import { Diagram } from "./diagram.js";
import { Gallery } from "./gallery.js";
import { PointSet } from "./points.js";
import { SettingsPanel } from "./settings.js";
import { PointTable } from "./table.js";
import { Toolbar } from "./toolbar.js";
import { WeightTable } from "./weights.js";

export class Screen {
  constructor(stage) {
    const { words, lang } = stage.catalog;
    Object.assign(this, { stage, lang });
    const inner = el("div.screen");
    stage.words = words;
    stage.tooltip = new Tooltip(inner);
    stage.sketch = new PointSet(stage, () => this.showPoints());

    const board = (this.board = new Board(stage));
    const weights = new WeightTable(stage);
    const edit = (...cell) => {
      weights.select(...cell);
      this.tabs.open("weights");
    };
    const diagram = new Diagram(stage, edit, (unit) => board.spotlight(unit));
    const [toolbar, gallery, curves] = [new Toolbar(stage), new Gallery(stage), new Curves(stage)];
    const settings = new SettingsPanel(stage);
    this.table = new PointTable(stage);
    this.parts = [toolbar, gallery, diagram, weights, settings, board, curves];

    const pages = { network: diagram, weights, points: this.table, settings };
    const opened = (name) => {
      stage.choices.tab = name;
      weights.setVisible(name === "weights");
      if (stage.frame) this.redraw();
    };
    this.tabs = new Tabs(
      Object.entries(pages).map(([name, part]) => [name, words[name], part.node]),
      opened,
    );
    this.tabs.show(stage.choices.tab ?? "network");
    weights.setVisible(this.tabs.current === "weights");

    this.note = el("p.note", { role: "status", tabindex: 0, "data-testid": "note" });
    const head = el("div.row.wrap", {}, this.tabs.node, diagram.summary);
    const model = el(
      "section.card.model",
      {},
      head,
      ...Object.values(pages).map((part) => part.node),
    );
    const strip = el("div.strip", {}, this.note, toolbar.extras);
    inner.append(toolbar.node, strip, gallery.node, model, board.node, curves.node);
    stage.root.replaceChildren(inner);
  }

  /** After each answer. Controls wait until Python has heard everything, so none jumps back. */
  update(sceneChanged) {
    const { answer, link, scene, root, sketch } = this.stage;
    const settled = !link.pending.length;
    const heard = answer.acknowledged !== this.acknowledged;
    this.acknowledged = answer.acknowledged;
    for (const part of this.parts) {
      if (sceneChanged) part.rebuild?.();
      if (settled && (sceneChanged || heard)) part.showSettings?.();
      part.update?.(settled);
    }
    if (sceneChanged || heard) sketch.refresh();
    root.dataset.points = scene.counts.reduce((total, count) => total + count);
    root.dataset.status = answer.playing ? "playing" : answer.status;
    this.showNote(answer.note);
  }

  showNote({ tone, text }) {
    this.note.dataset.tone = tone;
    setText(this.note, text);
  }

  showConnection(online) {
    if (!online) this.showNote({ tone: "problem", text: this.stage.words.offline });
  }

  showPoints() {
    this.board.drawPoints();
    if (this.tabs.current === "points") this.table.show();
  }

  paint() {
    for (const part of this.parts) part.paint?.();
  }

  /** Everything again, after a change of theme or tab. */
  redraw() {
    for (const part of this.parts) part.rebuild?.(true);
    this.showPoints();
    this.paint();
  }
}
