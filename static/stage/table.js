/** The points as a table: the same editing as on the plane, by keyboard. */

import { el, fill, optionsOf } from "../lib/dom.js";
import { along } from "../lib/format.js";
import { Pager } from "./pager.js";

const PAGE = 20;

export class PointTable {
  constructor(stage) {
    const { words } = (this.stage = stage);
    this.first = 0;
    this.ranks = new Map();
    this.pager = new Pager(words, words.points, (first) => {
      this.first = first;
      this.show();
    });
    this.head = el("thead");
    this.body = el("tbody");
    const top = el("div.row.wrap", {}, el("span.soft", {}, words.yours_first), this.pager.node);
    const table = el("table", { "aria-label": words.points }, this.head, this.body);
    this.node = el("div.panel.sheet-of-numbers.points", {}, top, table);
  }

  /** Each column: its title, a control for it, and the ways between that and a point. */
  columns() {
    const { scene, words, catalog } = this.stage;
    const number = (axis, key, steps = 1) => ({
      key,
      title: axis.title,
      control: () =>
        el("input", { type: "number", step: "any", min: axis.low, max: axis.high, required: true }),
      write: (point) => along(axis, point[key] / steps),
      read: (value) => ((value - axis.low) / (axis.high - axis.low)) * steps,
    });
    const menu = (title, key, names) => ({
      key,
      title,
      control: () => el("select", {}, ...optionsOf(names.map((name, i) => [i, name]))),
      write: (point) => point[key],
      read: Number,
    });
    const label = scene.classes.length
      ? menu(
          scene.target.name,
          "label",
          scene.classes.map(({ name }) => name),
        )
      : number(scene.target, "label", catalog.limits.levels);
    const category = ({ title, categories }, key) => ({
      ...menu(title, key, categories),
      write: (point) => Math.min(categories.length - 1, Math.floor(point[key] * categories.length)),
      read: (value) => (Number(value) + 0.5) / categories.length,
    });
    const place = scene.axes
      .map((axis, i) => (axis.categories.length ? category : number)(axis, "uv"[i]))
      .filter(({ title }) => title);
    const split = menu(
      words.split,
      "split",
      [0, 1, 2].map((i) => words[`splits.${i}`]),
    );
    return [...place, ...(scene.showsTarget ? [] : [label]), split];
  }

  /** A row of controls. `typed()` gives the point that it stands for, with what was typed. */
  row(columns, name, start) {
    const controls = columns.map((column) => {
      const control = column.control();
      control.setAttribute("aria-label", name(column.title));
      return control;
    });
    controls.at(-1).options[2].disabled = true; // nothing is ever placed into test
    const row = {
      controls,
      node: el("tr", {}, ...controls.map((control) => el("td", {}, control))),
      set(point) {
        row.point = point;
        columns.forEach((column, i) => {
          if (!controls[i].matches("input:focus")) controls[i].value = column.write(point);
        });
      },
      /** Null, after saying why, if a value is out of range. Untouched values keep all their digits. */
      typed() {
        if (!controls.every((control) => control.reportValidity())) return null;
        const { u, v, label, split } = row.point;
        const point = { u, v, label, split };
        columns.forEach((column, i) => {
          if (controls[i].value !== `${column.write(row.point)}`)
            point[column.key] = column.read(controls[i].value);
        });
        return { ...point, label: Math.round(point.label) };
      },
    };
    if (start) row.set(start);
    return row;
  }

  build() {
    const { words, sketch, scene, choices } = this.stage;
    const columns = this.columns();
    const start = {
      u: 0.5,
      v: 0.5,
      label: scene.classes.length ? choices.label : choices.level,
      split: 0,
    };
    const fresh = this.row(columns, (what) => fill(words.new_point, { what }), start);
    const add = () => {
      const point = fresh.typed();
      if (point) sketch.edit([point]);
    };
    fresh.node.onkeydown = ({ key, target }) => key === "Enter" && target.matches("input") && add();
    fresh.node.append(el("td", {}, el("button.primary", { onclick: add }, words.add_point)));
    fresh.node.hidden = sketch.locked;
    const titles = columns.map(({ title }) => el("th", { scope: "col" }, title));
    this.head.replaceChildren(el("tr", {}, ...titles, el("td")), fresh.node);

    this.rows = Array.from({ length: PAGE }, (_, i) => {
      const row = this.row(columns, (what) => fill(words.point_cell, { point: i + 1, what }));
      row.node.onchange = () => {
        const point = row.typed();
        if (!point) return;
        this.ranks.set(`${sketch.snapped(point)}`, this.rank(row.point));
        sketch.edit([point], [row.point]);
      };
      const label = fill(words.remove_point, { point: i + 1 });
      row.node.append(
        el(
          "td",
          {},
          el(
            "button",
            {
              "aria-label": label,
              onclick: () => sketch.edit([], [row.point]),
              hidden: sketch.locked,
            },
            "✕",
          ),
        ),
      );
      return row;
    });
    this.body.replaceChildren(...this.rows.map(({ node }) => node));
  }

  /** A point's place in the list. New ones come first; an edited one keeps its row, and the focus. */
  rank(point) {
    if (point.id !== undefined) return point.index;
    const key = `${this.stage.sketch.snapped(point)}`;
    if (!this.ranks.has(key)) this.ranks.set(key, -1 - this.ranks.size);
    return this.ranks.get(key);
  }

  show() {
    const { scene, sketch } = this.stage;
    const key = JSON.stringify([scene.axes, scene.classes, scene.target, scene.locked]);
    if (key !== this.key) this.build();
    this.key = key;
    const ranked = [...sketch.placed, ...sketch.rows].map((point) => [this.rank(point), point]);
    const points = ranked.sort(([a], [b]) => a - b).map(([, point]) => point);
    this.first = Math.min(this.first, Math.max(0, Math.ceil(points.length / PAGE) - 1) * PAGE);
    this.pager.show(this.first, PAGE, points.length);
    this.rows.forEach((row, i) => {
      const point = points[this.first + i];
      row.node.hidden = !point;
      if (!point) return;
      row.set(point);
      for (const control of row.controls) control.disabled = !sketch.canMove(point);
    });
  }
}
