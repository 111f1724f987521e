/** Numbers as people read them. playground/texts/numbers.py writes the same text in Python. */

const UNDEFINED = "–";
const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 12 });

/** @param {string} text */
const minus = (text) => text.replaceAll("-", "−");

/**
 * To `digits` decimals, with a tie going away from zero as it does on paper.
 *
 * No float holds a tie such as 0.4625: its float32 and float64 copies fall on either side of it.
 * So a short figure is compared with the tie in float32, where they are all the same number.
 * @param {number} value
 */
export function rounded(value, digits = 0) {
  const size = Math.abs(value);
  const units = size * Number(`1e${digits}`);
  if (!(units < 1e15)) return value; // undefined, or too long to have such a digit
  const below = Math.floor(units);
  const tie = Number(`${below}.5e${-digits}`);
  const short = units < 1e5 && Math.abs(digits) < 30;
  const up = short ? Math.fround(size) >= Math.fround(tie) : size >= tie;
  return Math.sign(value) * Number(`${up ? below + 1 : below}e${-digits}`);
}

/**
 * As `rounded`, but to a number of significant digits.
 * @param {number} value
 * @param {number} digits
 */
export function significant(value, digits) {
  if (!Number.isFinite(value)) return value;
  const power = Number(value.toExponential(16).split("e")[1]);
  return rounded(value, digits - 1 - power);
}

/**
 * In full, with its thousands grouped. Rows and epochs are always written this way.
 * @param {number} n
 */
export const count = (n) => minus(grouped.format(n + 0)); // adding 0 turns −0 into 0

/**
 * With exactly `digits` decimals.
 * @param {number | null | undefined} value
 * @param {number} digits
 */
export function fixed(value, digits) {
  if (value == null || !Number.isFinite(value)) return UNDEFINED;
  const near = rounded(value, digits);
  const [whole, decimals] = Math.abs(near).toFixed(digits).split(".");
  return (near < 0 ? "−" : "") + count(Number(whole)) + (digits ? `.${decimals}` : "");
}

/** @param {number | null | undefined} share */
export function percent(share, digits = 1) {
  if (share == null || !Number.isFinite(share)) return UNDEFINED;
  return `${fixed(100 * rounded(share, digits + 2), digits)}%`;
}

/**
 * Three decimals; none from 100; two significant digits if very small or very large.
 * @param {number | null | undefined} value
 */
export function number(value) {
  if (value == null || !Number.isFinite(value)) return UNDEFINED;
  const brief = significant(value, 2);
  if ((brief && Math.abs(brief) < 1e-4) || Math.abs(rounded(value)) >= 1e7) {
    return minus(brief.toExponential(1));
  }
  if (brief && Math.abs(brief) < 1e-3) return fixed(brief, 5);
  return fixed(value, Math.abs(rounded(value, 3)) < 100 ? 3 : 0);
}

/**
 * The shortest label for a tick: 20k and 1.5M, but 10,010.
 * @param {number} value
 */
export function tick(value) {
  const size = Math.abs(value);
  if (size && (size < 0.001 || size >= 1e9)) return minus(significant(value, 3).toExponential());
  const full = count(significant(value, 8));
  if (size < 1e4) return full;
  const [unit, suffix] = size >= 1e6 ? [1e6, "M"] : [1e3, "k"];
  const brief = count(significant(value / unit, 8)) + suffix;
  return brief.length < full.length ? brief : full;
}

/**
 * @typedef {{title: string, name: string, low: number, high: number, unit: string,
 *            categories: string[]}} Axis
 */

/**
 * The value at a place from 0 to 1 along an axis, to as many digits as a pointer can mean.
 * @param {Pick<Axis, "low" | "high">} axis
 * @param {number} place
 */
export function along(axis, place) {
  const span = axis.high - axis.low;
  const digits = Math.max(0, 3 - Math.round(Math.log10(span)));
  return rounded(axis.low + place * span, Math.min(digits, 20));
}

/**
 * The same, with its unit or as its category.
 * @param {Axis} axis
 * @param {number} place
 */
export function reading(axis, place) {
  return withUnit(axis, along(axis, place));
}

/**
 * @param {Axis} axis
 * @param {number} value
 */
export function withUnit(axis, value) {
  if (!Number.isFinite(value)) return UNDEFINED;
  if (axis.categories.length) return axis.categories[Math.round(value)] ?? UNDEFINED;
  if (axis.unit === "$") return `${value < 0 ? "−" : ""}$${count(Math.abs(value))}`;
  return `${count(value)} ${axis.unit}`.trim();
}
