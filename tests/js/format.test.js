import assert from "node:assert/strict";
import { test } from "node:test";
import { countScale, drawAxes } from "../../static/lib/chart.js";
import { count, percent, tick } from "../../static/lib/format.js";

test("37 of 80 is 46.3% in either precision", () => {
  assert.deepEqual([percent(37 / 80), percent(Math.fround(37 / 80))], ["46.3%", "46.3%"]);
});

test("a tick is abbreviated only where that is shorter", () => {
  const values = [0, 0.1 + 0.2, 9999, 10_000, 10_010, -12_500, 1.5e6, 2e-4];
  const labels = ["0", "0.3", "9,999", "10k", "10,010", "−12.5k", "1.5M", "2e−4"];
  assert.deepEqual(values.map(tick), labels);
});

test("a count is written in full", () => {
  assert.deepEqual([-0, 10_010, 2_000_000].map(count), ["0", "10,010", "2,000,000"]);
});

function labelsAcross(scale) {
  const labels = [];
  const ctx = { fillText: (text) => labels.push(text) };
  for (const name of ["beginPath", "moveTo", "lineTo", "stroke"]) ctx[name] = () => {};
  drawAxes(ctx, { left: 0, top: 0, width: 420, height: 99 }, scale, { blank: true });
  return labels.join(" ");
}

test("an axis of rows or epochs has whole numbers, written in full", () => {
  assert.equal(labelsAcross(countScale(3, "Epoch")), "0 1 2 3 Epoch");
  assert.equal(labelsAcross(countScale(10_010, "Rows")), "0 2,000 4,000 6,000 8,000 10,000 Rows");
});
