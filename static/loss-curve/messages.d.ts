/** From `curves_frame` in playground/charts/digits.py. */
export interface Answer {
  epochs: Int32Array;
  /** The epoch at which the axis ends. */
  last: number;
  lines: { name: string; color: string; dash: number[]; values: Float32Array }[];
  words: Record<"epoch" | "loss" | "curves_alt", string>;
}
