/**
 * The points on the plane: Python's, with the edits that it has not yet heard laid over them, so
 * that a point appears the moment it is placed.
 *
 * @typedef {{u: number, v: number, label: number, split: number, index: number, id?: number}} Point
 * u and v run from 0 to 1. `index` is its bit in a frame's `wrong`. Only the data set's rows have an `id`.
 */

export class PointSet {
  constructor(stage, changed) {
    Object.assign(this, { stage, changed, rows: [], placed: [] });
  }

  get locked() {
    return this.stage.scene.locked.includes("points");
  }

  /** A point as Python holds it. */
  snapped({ u, v, label, split }) {
    const { grid } = this.stage.catalog.limits;
    return [Math.round(u * grid), Math.round(v * grid), label, split === 1];
  }

  refresh() {
    const { points, scene, link, catalog } = this.stage;
    const placed = [];
    for (let i = 0; i < scene.placed.length; i += 4) {
      const [u, v, label, cv] = scene.placed.subarray(i, i + 4);
      placed.push([u, v, label, Boolean(cv), points.ids.length + i / 4]);
    }
    const erased = new Set(scene.erased);
    for (const event of link.pending.filter((event) => event.do === "points")) {
      for (const gone of event.drop) {
        const at = placed.findIndex((point) => gone.every((value, k) => value === point[k]));
        if (at >= 0) placed.splice(at, 1);
      }
      placed.push(...event.add);
      for (const id of event.erase) erased.add(id);
    }
    const { grid } = catalog.limits;
    this.placed = placed.map(([u, v, label, cv, index = -1]) => ({
      u: u / grid,
      v: v / grid,
      label,
      split: +cv,
      index,
    }));

    // The rows keep their array while they are the same, so that their picture can be reused.
    const key = [...erased].sort().join();
    if (points !== this.source || key !== this.erasedKey) {
      const { ids, places, labels, splits } = points;
      const row = (id, index) => ({
        u: places[2 * index],
        v: places[2 * index + 1],
        label: labels[index],
        split: splits[index],
        index,
        id,
      });
      this.rows = Array.from(ids, row).filter(({ id }) => !erased.has(id));
      Object.assign(this, { source: points, erasedKey: key });
    }
    this.changed();
  }

  /** The visible points within `reach` of a place, nearest first. */
  near(u, v, reach) {
    const { splits } = this.stage.choices;
    const distance = (point) => Math.hypot(point.u - u, point.v - v);
    const close = (point) =>
      splits[point.split] && Math.abs(point.u - u) <= reach && distance(point) <= reach;
    return [...this.placed.filter(close), ...this.rows.filter(close)].sort(
      (a, b) => distance(a) - distance(b),
    );
  }

  /** Test rows stay as they are, and so do rows with values that the plane does not show. */
  canMove(point) {
    return (
      !this.locked && (point.id === undefined || (point.split < 2 && this.stage.scene.movable))
    );
  }

  /**
   * @param {Point[]} added
   * @param {Point[]} removed
   * @param {boolean} joined whether this continues the last edit's gesture
   */
  edit(added, removed = [], joined = false) {
    const add = added.map((point) => this.snapped(point));
    const drop = removed.filter(({ id }) => id === undefined).map((point) => this.snapped(point));
    const erase = removed.filter(({ id }) => id !== undefined).map(({ id }) => id);
    this.stage.send({ do: "points", add, drop, erase, joined }, (last) => {
      if (!joined) return false;
      for (const gone of drop) {
        const at = last.add.findIndex((point) => `${point}` === `${gone}`);
        if (at >= 0) last.add.splice(at, 1);
        else last.drop.push(gone);
      }
      last.add.push(...add);
      last.erase.push(...erase);
      return true;
    });
    if (!this.locked) this.refresh();
  }
}
