/** Turns a frame's surface into colours and boundary lines, for each kind of task. */

/** @import {Catalog, Frame, Scene} from "./messages.js" */
import { resample } from "../lib/contour.js";
import { divergingRamp, PIXELS, pixel, probability } from "../lib/plane.js";

const SURE = 7; // the log-odds at which a colour is at its strongest
const SHADES = 32;

/**
 * @typedef {object} Shown as much of the stage as a surface reads. A sweep's pictures have no more.
 * @property {Pick<Frame, "surface" | "scale">} frame
 * @property {Pick<Scene, "task" | "showsTarget" | "outputs" | "classes" | "cut">} scene
 * @property {Pick<Catalog, "colors">} catalog
 * @property {{hard?: boolean}} choices
 */

/**
 * A frame's grids, one per output.
 * @param {Shown["frame"]} frame
 * @param {Shown["scene"]} scene
 */
export function gridsOf({ surface }, scene) {
  const outputs = Math.max(1, scene.outputs.length);
  const size = surface.length / outputs;
  return Array.from({ length: outputs }, (_, k) => surface.subarray(k * size, (k + 1) * size));
}

export class Surface {
  /** @type {Scene["classes"]} what `ramps` was made for */
  classes = [];
  /** @type {Uint32Array[]} */
  ramps = [];

  /**
   * @param {Shown} stage
   * @param {import("../lib/plane.js").Plane} plane
   */
  constructor(stage, plane) {
    const { negative, positive } = stage.catalog.colors;
    this.stage = stage;
    this.plane = plane;
    this.even = divergingRamp(negative, positive);
    this.odds = divergingRamp(
      negative,
      positive,
      undefined,
      (share) => 2 * probability(share * SURE) - 1,
    );
    this.hard = divergingRamp(negative, positive, undefined, () => 0.75);
    this.unit = divergingRamp(negative, positive, 130);
  }

  /** @param {CanvasRenderingContext2D} ctx for the lines */
  paint(ctx) {
    const { frame, scene, choices, catalog } = this.stage;
    const { plane } = this;
    const grids = gridsOf(frame, scene);
    const [one, cut] = [1 / frame.scale, scene.cut / frame.scale];
    if (scene.showsTarget) {
      this.clear();
      const values = grids[0].subarray(0, Math.sqrt(grids[0].length));
      ctx.beginPath();
      for (const [i, value] of values.entries())
        ctx.lineTo((i / (values.length - 1)) * plane.side, ((1 - value / one) / 2) * plane.side);
      Object.assign(ctx, { strokeStyle: catalog.colors.positive, lineWidth: 3 });
      ctx.stroke();
    } else if (scene.task === "regression") {
      plane.wash(grids[0], this.even, 0, one);
    } else if (scene.task === "binary") {
      if (choices.hard) plane.wash(grids[0], this.hard, cut, 1e-9);
      else plane.wash(grids[0], this.odds, 0, SURE * one);
      plane.contour(ctx, grids[0], cut);
    } else if (scene.task === "multilabel") {
      this.washLabels(grids, cut);
      for (const grid of grids) plane.contour(ctx, grid, cut);
    } else {
      this.washClasses(grids);
      this.traceClasses(ctx, grids);
    }
  }

  clear() {
    this.plane.pixels.fill(0);
    this.plane.showPixels();
  }

  /**
   * Colour each pixel by its answer, as strongly as `strength` says, from 0 to 1.
   * @param {Uint8Array} answers
   * @param {(pixel: number) => number} strength
   */
  fill(answers, strength) {
    const { scene, choices } = this.stage;
    if (this.classes !== scene.classes) {
      this.classes = scene.classes;
      this.ramps = scene.classes.map(({ color }) =>
        Uint32Array.from({ length: SHADES + 1 }, (_, i) => pixel(color, i / SHADES)),
      );
    }
    const { pixels } = this.plane;
    for (let i = 0; i < pixels.length; i++) {
      pixels[i] =
        this.ramps[answers[i]][((choices.hard ? 0.75 : Math.max(0, strength(i))) * SHADES) | 0];
    }
    this.plane.showPixels();
  }

  /** @param {Int16Array[]} grids */
  washClasses(grids) {
    const answers = new Uint8Array(PIXELS * PIXELS);
    const best = new Float32Array(answers.length).fill(-Infinity);
    grids.forEach((grid, k) => {
      const values = resample(grid, this.plane.values);
      for (let i = 0; i < values.length; i++) {
        if (values[i] <= best[i]) continue;
        best[i] = values[i];
        answers[i] = k;
      }
    });
    const [{ scale }, chance] = [this.stage.frame, 1 / grids.length];
    this.fill(answers, (i) => (Math.exp(best[i] * scale) - chance) / (1 - chance));
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Int16Array[]} grids
   */
  traceClasses(ctx, grids) {
    const margin = new Float32Array(grids[0].length);
    const [first, second] = [0, 1].map(() => new Float32Array(margin.length).fill(-Infinity));
    for (const grid of grids) {
      for (let i = 0; i < margin.length; i++) {
        second[i] = Math.max(second[i], Math.min(first[i], grid[i]));
        first[i] = Math.max(first[i], grid[i]);
      }
    }
    for (const grid of grids) {
      for (let i = 0; i < margin.length; i++)
        margin[i] = grid[i] - (grid[i] === first[i] ? second[i] : first[i]);
      this.plane.contour(ctx, margin, 0, { width: 1.6 });
    }
  }

  /**
   * @param {Int16Array[]} grids
   * @param {number} cut
   */
  washLabels(grids, cut) {
    const answers = new Uint8Array(PIXELS * PIXELS);
    const doubt = new Float32Array(answers.length).fill(Infinity);
    grids.forEach((grid, k) => {
      const values = resample(grid, this.plane.values);
      for (let i = 0; i < values.length; i++) {
        answers[i] |= Number(values[i] >= cut) << k;
        doubt[i] = Math.min(doubt[i], Math.abs(values[i] - cut));
      }
    });
    const { scale } = this.stage.frame;
    this.fill(answers, (i) => 2 * probability(doubt[i] * scale) - 1);
  }
}
