/** Numbers as people read them. */

const UNDEFINED = "–";
const minus = (text) => text.replace("-", "−");
const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 12 });

export const count = (n) => minus(grouped.format(n));

export function percent(share, digits = 1) {
  return Number.isFinite(share) ? `${(100 * share).toFixed(digits)}%` : UNDEFINED;
}

/** Three decimals, or three significant digits where those would say too little or too much. */
export function figure(value) {
  if (!Number.isFinite(value)) return UNDEFINED;
  const size = Math.abs(value);
  if (size && (size < 0.001 || size >= 1e6)) return minus(value.toExponential(1));
  return size < 100 ? minus(value.toFixed(3)) : count(Math.round(value));
}

/** The shortest label for a tick. */
export function tick(value) {
  const size = Math.abs(value);
  if (size && (size < 0.001 || size >= 1e9))
    return minus(Number(value.toPrecision(3)).toExponential());
  const [unit, suffix] = size >= 1e6 ? [1e6, "M"] : size >= 1e4 ? [1e3, "k"] : [1, ""];
  return count(Number((value / unit).toPrecision(8))) + suffix;
}

/**
 * @typedef {{title: string, name: string, low: number, high: number, unit: string,
 *            categories: string[]}} Axis
 */

/** The value at a place from 0 to 1 along an axis, to as many digits as a pointer can mean. */
export function along(axis, place) {
  const span = axis.high - axis.low;
  const digits = Math.max(0, 3 - Math.round(Math.log10(span)));
  return Number((axis.low + place * span).toFixed(Math.min(digits, 20)));
}

/** The same, with its unit or as its category. */
export function reading(axis, place) {
  const value = along(axis, place);
  if (axis.categories.length) return axis.categories[Math.round(value)] ?? UNDEFINED;
  if (axis.unit === "$") return `${value < 0 ? "−" : ""}$${count(Math.abs(value))}`;
  return `${count(value + 0)} ${axis.unit}`.trim();
}
