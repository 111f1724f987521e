/** Finding rows in Python's table of thresholds, and wording what is found. */

/** The index of the value nearest to `wanted`, in a rising list. */
export function stopNear(values, wanted) {
  let [low, high] = [0, values.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (values[middle] <= wanted) low = middle;
    else high = middle;
  }
  return wanted - values[low] <= values[high] - wanted ? low : high;
}

/** A share to three decimals. */
export const share = (value) => (Number.isFinite(value) ? value.toFixed(3) : "–");

/** A probability, with the digits that it takes to see which side of the threshold it is on. */
export function beside(p, threshold) {
  for (let digits = 3; digits < 17; digits++) {
    const rounded = Number(p.toPrecision(digits));
    if (rounded >= threshold === p >= threshold)
      return rounded < 1e-4 && rounded ? rounded.toExponential() : `${rounded}`;
  }
  return `${p}`;
}

/** The outcomes, in the matrix's reading order. */
export const OUTCOMES = ["tp", "fn", "fp", "tn"];

/** How each outcome is marked: the shape is the true class, and a mistake is hollow. */
export function looks({ positive, negative, error, series }) {
  return {
    tp: { shape: "triangle-up", color: positive },
    fn: { shape: "triangle-up", color: error, hollow: true },
    fp: { shape: "circle", color: series[7], hollow: true },
    tn: { shape: "circle", color: negative },
  };
}
