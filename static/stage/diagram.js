/** The network: a picture inside each unit, weights as lines, and buttons that change its shape. */

import { fresh, theme, watchSize } from "../lib/canvas.js";
import { el, fill, optionsOf, setText } from "../lib/dom.js";
import { count, figure } from "../lib/format.js";
import { divergingRamp, probability } from "../lib/plane.js";
import { explain } from "../lib/tooltip.js";
import { change } from "./controls.js";
import { switchInput } from "./settings.js";
import { gridsOf } from "./surface.js";

const HEAD = 34; // pixels above the tiles, for a layer's buttons
const FOOT = 44;
const NARROWEST = 68; // per layer; below this the diagram scrolls sideways

export class Diagram {
  /**
   * @param {(layer: number, row: number | null, unit: number) => void} edit opens a weight
   * @param {(unit: object | null) => void} spotlight shows a unit on the plane
   */
  constructor(stage, edit, spotlight) {
    const { words, catalog } = stage;
    Object.assign(this, { stage, edit, spotlight, columns: [], links: [] });
    this.ramp = divergingRamp(catalog.colors.negative, catalog.colors.positive, 235);
    this.canvas = el("canvas");
    this.sheet = el("div.sheet");
    this.node = el("div.panel.diagram", {}, this.sheet);
    this.size = watchSize(this.node, () => {
      this.rebuild(true);
      if (stage.frame) this.paint();
    });
    this.canvas.onpointermove = (event) => this.point(event);
    this.canvas.onpointerleave = () => this.light(null);
    this.canvas.onclick = (event) => this.point(event) && edit(...this.pointed.at);

    this.parameters = el("span.soft", { "data-testid": "parameters" });
    this.layerCount = el("span.figure");
    const resize = (by) => () =>
      this.reshape((units) => (by > 0 ? [...units, units.at(-1) ?? 4] : units.slice(0, -1)));
    this.fewer = el("button", { "aria-label": words.remove_layer, onclick: resize(-1) }, "−");
    this.more = el("button", { "aria-label": words.add_layer, onclick: resize(1) }, "+");
    const stepper = el("div.stepper", {}, this.fewer, this.layerCount, this.more);
    this.layers = el("div.row", {}, el("span.soft", {}, words.layers), stepper);
    this.summary = el("div.row.push.summary", {}, this.parameters, this.layers);
  }

  /** The hidden layers' sizes, counting clicks that Python has not yet answered. */
  get hidden() {
    const { link, scene } = this.stage;
    const word =
      link.pending.findLast((event) => event.values?.hidden)?.values.hidden ??
      scene.settings.hidden;
    return word.split(",").map(Number).filter(Boolean);
  }

  reshape(alter) {
    change(this.stage, { hidden: alter(this.hidden).join() || "none" });
  }

  rebuild(forced) {
    const { scene, words, catalog } = this.stage;
    if (!scene) return;
    const { layers, inputs, parameters } = scene.diagram;
    const locked = scene.locked.includes("hidden");
    setText(this.parameters, fill(words.parameters, { count: count(parameters) }));
    setText(this.layerCount, `${this.hidden.length}`);
    this.layers.hidden = locked;
    this.fewer.disabled = !this.hidden.length;
    this.more.disabled = this.hidden.length >= catalog.limits.layers;

    const key = JSON.stringify([
      layers,
      inputs.map(({ name, row }) => [name, row]),
      scene.locked,
      scene.outputs,
      scene.axes,
    ]);
    if (!this.size.width || (key === this.key && !forced)) return;
    this.key = key;
    const focused = this.node.getRootNode().activeElement?.getAttribute("aria-label");
    this.layOut();
    this.spotlight(null);
    if (focused)
      [...this.sheet.querySelectorAll("[aria-label]")]
        .find((node) => node.getAttribute("aria-label") === focused)
        ?.focus();
  }

  layOut() {
    const { scene, words } = this.stage;
    const { layers, inputs, most } = scene.diagram;
    const longest = (names) =>
      Math.max(
        0,
        ...names.map((name) => name.length + (name.match(/[\u3000-\u9fff]/g)?.length ?? 0)),
      );
    const room = (names) => Math.min(this.size.width > 500 ? 140 : 72, 10 + 7 * longest(names));
    const height = this.size.height - 2;
    const tallest = Math.max(inputs.length, ...layers.map(({ units }) => Math.min(units, most)));
    const pitch = Math.min(58, (height - HEAD - FOOT) / tallest);
    const tile = (this.tile = Math.floor(pitch - Math.max(3, pitch / 8)));
    const [left, right] = [
      room(inputs.map(({ brief }) => brief)),
      Math.max(12, room(scene.outputs.length > 1 ? scene.outputs : [])),
    ];
    const width = (this.width = Math.max(
      this.size.width,
      left + right + tile + NARROWEST * layers.length,
    ));
    this.height = height;
    Object.assign(this.sheet.style, { width: `${width}px`, height: `${height}px` });
    this.sheet.style.setProperty("--tile", `${tile}px`);
    this.sheet.style.setProperty("--between", `${(width - left - right - tile) / layers.length}px`);
    this.sheet.style.setProperty("--before", `${left - 6}px`);
    this.sheet.style.setProperty("--after", `${right - 6}px`);
    this.sheet.replaceChildren(this.canvas);

    const put = (node, x, y) => {
      Object.assign(node.style, { left: `${x}px`, top: `${y}px` });
      this.sheet.append(node);
      return node;
    };
    this.columns = [null, ...layers].map((layer, c) => {
      const x = Math.round(left + ((width - left - right - tile) * c) / layers.length);
      const total = layer ? layer.units : layers[0].inputs;
      const shown = layer ? Math.min(total, most) : inputs.length;
      put(el("div.over", {}, this.heading(c - 1)), x + tile / 2, 2);
      const tiles = Array.from({ length: shown }, (_, j) => {
        const y = Math.round(HEAD + (j + (tallest - shown) / 2) * pitch);
        const node = put(layer ? this.unitTile(c - 1, j) : this.inputTile(inputs[j]), x, y);
        return { x, y: y + tile / 2, ctx: node.querySelector("canvas").getContext("2d") };
      });
      const rest =
        total > shown && el("span.soft", {}, fill(words.more, { count: count(total - shown) }));
      put(
        el("div.over.under", {}, rest, layer && this.footing(c - 1)),
        x + tile / 2,
        height - FOOT - 2,
      );
      return tiles;
    });
    inputs.forEach(({ picture }, j) => this.fillTile(this.columns[0][j], picture));
    this.findLinks();
  }

  /** Each line's ends, and its weight's place in a frame: a block per dense layer, biases last. */
  findLinks() {
    const { layers, inputs, most } = this.stage.scene.diagram;
    [this.links, this.biases] = [[], []];
    let start = 0;
    layers.forEach((layer, index) => {
      if (layer.kind !== "dense") return;
      const [rows, targets] = [Math.min(layer.inputs, most), this.columns[index + 1]];
      this.columns[index].forEach((from, i) => {
        const row = index ? i : inputs[i].row;
        if (row === null) return;
        targets.forEach((to, j) =>
          this.links.push({
            from,
            to,
            place: start + row * targets.length + j,
            at: [index, row, j],
          }),
        );
      });
      this.biases[index] = start + rows * targets.length;
      start += (rows + 1) * targets.length;
    });
  }

  /** A layer's place among the hidden dense ones. */
  densePlace(index) {
    return index - this.stage.scene.diagram.layers.filter(({ kind }) => kind !== "dense").length;
  }

  heading(index) {
    const { scene, words, catalog } = this.stage;
    const { layers } = scene.diagram;
    const layer = layers[index];
    if (!layer || index === layers.length - 1)
      return el("span.soft", {}, layer ? words.output : words.inputs);
    if (layer.kind !== "dense")
      return el("span.soft", {}, fill(words[layer.kind], { count: layer.filters }));
    const size = el("span.figure", {}, `${layer.units}`);
    if (scene.locked.includes("hidden")) return size;
    const place = this.densePlace(index);
    const button = (name, by, disabled) => {
      const onclick = () =>
        this.reshape((units) => units.map((n, i) => (i === place ? n + by : n)).filter(Boolean));
      return el(
        "button",
        { "aria-label": fill(words[name], { layer: index + 1 }), onclick, disabled },
        by > 0 ? "+" : "−",
      );
    };
    return el(
      "div.stepper",
      {},
      button("remove_unit", -1),
      size,
      button("add_unit", 1, layer.units >= catalog.limits.units),
    );
  }

  footing(index) {
    const { scene, words, catalog } = this.stage;
    const { layers, head } = scene.diagram;
    if (index === layers.length - 1) return el("span.soft.head", {}, words[`heads.${head}`]);
    if (layers[index].kind !== "dense") return null;
    const onchange = () => {
      const names = layers
        .slice(0, -1)
        .filter(({ kind }) => kind === "dense")
        .map(({ activation }) => activation);
      names[this.densePlace(index)] = menu.value;
      change(this.stage, { activation: new Set(names).size > 1 ? names.join() : names[0] });
    };
    const props = {
      "aria-label": fill(words.layer_activation, { layer: index + 1 }),
      onchange,
      disabled: scene.locked.includes("activation"),
    };
    const menu = el("select", props, ...optionsOf(catalog.controls.activation.options));
    menu.value = layers[index].activation;
    return explain(menu, catalog.formulas[menu.value] ?? "");
  }

  tileWith(props, name, lit) {
    const side = this.stage.catalog.limits.tile;
    const enter = ({ pointerType }) => pointerType !== "touch" && this.spotlight(lit);
    const leave = () => this.spotlight(null);
    const onfocus = (event) => event.target.matches(":focus-visible") && enter(event);
    const picture = el("canvas", { width: side, height: side });
    return el(
      "button.tile",
      { onpointerenter: enter, onpointerleave: leave, onfocus, onblur: leave, ...props },
      picture,
      name,
    );
  }

  inputTile(input) {
    const { scene, words } = this.stage;
    const on = input.row !== null;
    const props = { "aria-label": input.name };
    const switchable = scene.diagram.switchable && !scene.locked.includes("features");
    if (switchable)
      Object.assign(props, {
        "aria-pressed": `${on}`,
        onclick: () => switchInput(this.stage, input.word, !on),
      });
    const tile = this.tileWith(props, el("span.before", {}, input.brief), {
      name: input.name,
      picture: () => input.picture,
    });
    tile.classList.toggle("off", !on);
    return explain(tile, switchable ? `${input.name}: ${words.input_help}` : input.name);
  }

  unitTile(layer, unit) {
    const { scene, words, tooltip } = this.stage;
    const output = layer === scene.diagram.layers.length - 1;
    const name = fill(words.unit, { layer: layer + 1, unit: unit + 1 });
    const onpointermove = ({ clientX, clientY }) => {
      const bias = this.stage.frame.weights[this.biases[layer] + unit];
      tooltip.show(
        bias === undefined ? name : `${name}\n${fill(words.unit_tip, { bias: figure(bias) })}`,
        clientX,
        clientY,
      );
    };
    const props = {
      "aria-label": name,
      onclick: () => this.edit(layer, null, unit),
      onpointermove,
    };
    const label = output && scene.outputs.length > 1 && el("span.after", {}, scene.outputs[unit]);
    return this.tileWith(
      props,
      label,
      output ? null : { name, layer, unit, picture: () => this.picture(layer, unit) },
    );
  }

  picture(layer, unit) {
    const size = this.stage.catalog.limits.tile ** 2;
    const before = this.columns
      .slice(1, layer + 1)
      .reduce((total, tiles) => total + tiles.length, unit);
    return this.stage.frame.tiles.subarray(before * size, (before + 1) * size);
  }

  /** @param {ArrayLike<number>} grid any square grid whose values `level` maps onto ±127 */
  fillTile({ ctx }, grid, level = (value) => value) {
    const [size, side] = [this.stage.catalog.limits.tile, Math.sqrt(grid.length)];
    const step = (side - 1) / (size - 1);
    this.image ??= new ImageData(size, size);
    const pixels = new Uint32Array(this.image.data.buffer);
    for (let row = 0, i = 0; row < size; row++) {
      for (let column = 0; column < size; column++) {
        const value = level(grid[((size - 1 - row) * side + column) * step]);
        pixels[i++] = this.ramp[127 + Math.max(-127, Math.min(127, value | 0))];
      }
    }
    ctx.putImageData(this.image, 0, 0);
  }

  paint() {
    const { frame, scene, answer } = this.stage;
    if (this.node.hidden || !this.columns.length) return;
    this.columns
      .slice(1, -1)
      .forEach((tiles, layer) =>
        tiles.forEach((tile, j) => this.fillTile(tile, this.picture(layer, j))),
      );
    const share =
      { regression: (value) => value, multiclass: Math.exp }[scene.task] ??
      ((value) => 2 * probability(value) - 1);
    const grids = gridsOf(frame, scene);
    this.columns
      .at(-1)
      .forEach((tile, j) =>
        this.fillTile(tile, grids[j], (value) => 127 * share(value * frame.scale)),
      );
    // Lines cost the most to draw and change the least, so they take turns with the curves.
    if (!answer.moving || (this.turn = (this.turn + 1 || 0) % 3) === 0) this.drawLinks();
  }

  drawLinks() {
    const { frame, catalog } = this.stage;
    const ctx = fresh(this.canvas, this.width, this.height);
    ctx.lineCap = "butt";
    for (const link of this.links) {
      const weight = frame.weights[link.place];
      if (!weight) continue;
      const size = Math.tanh(Math.abs(weight) / 2.5);
      const [x0, x1] = [link.from.x + this.tile, link.to.x];
      const color = weight > 0 ? catalog.colors.positive : catalog.colors.negative;
      const lit = link === this.pointed;
      Object.assign(ctx, {
        strokeStyle: lit ? theme.ink : color,
        lineWidth: 0.6 + 3.6 * size,
        globalAlpha: lit ? 1 : 0.28 + 0.55 * size,
      });
      ctx.beginPath();
      ctx.moveTo(x0, link.from.y);
      ctx.bezierCurveTo(
        (2 * x0 + x1) / 3,
        link.from.y,
        (x0 + 2 * x1) / 3,
        link.to.y,
        x1,
        link.to.y,
      );
      ctx.stroke();
    }
  }

  /** Light the line under the pointer and give its weight. */
  point(event) {
    const { frame, words, tooltip } = this.stage;
    let [nearest, reach] = [null, 6];
    for (const link of this.links) {
      const t = (event.offsetX - link.from.x - this.tile) / (link.to.x - link.from.x - this.tile);
      const miss = Math.abs(
        link.from.y + (link.to.y - link.from.y) * t * t * (3 - 2 * t) - event.offsetY,
      );
      if (t > 0 && t < 1 && miss < reach) [nearest, reach] = [link, miss];
    }
    if (nearest)
      tooltip.show(
        fill(words.weight_tip, { weight: figure(frame.weights[nearest.place]) }),
        event.clientX,
        event.clientY,
      );
    else tooltip.hide();
    this.light(nearest);
    return nearest;
  }

  light(link) {
    if (link === this.pointed) return;
    this.pointed = link;
    this.canvas.style.cursor = link ? "pointer" : "";
    this.drawLinks();
  }
}
