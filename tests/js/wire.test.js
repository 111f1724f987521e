import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { unpack } from "../../static/lib/wire.js";

// Written by Python's `pack`. tests/test_wire.py checks that it still writes these bytes.
const PACKED = readFileSync(new URL("packed.bin", import.meta.url));

const MESSAGE = {
  text: 'ŷ 中文 "quoted" 😀',
  plain: [1, -2.5, true, null],
  scalars: [0.5, 7, false],
  flags: Uint8Array.of(1, 0, 1),
  empty: new Float32Array(),
  nested: [{ losses: Float32Array.of(0.25, NaN, -Infinity) }, Float64Array.of(0.1, 1e300)],
  transposed: Int16Array.of(0, 3, 1, 4, 2, 5),
  extremes: [
    Uint8Array.of(0, 255),
    Int8Array.of(-128, 127),
    Uint16Array.of(0, 65535),
    Int16Array.of(-32768, 32767),
    Uint32Array.of(0, 4294967295),
    Int32Array.of(-2147483648, 2147483647),
  ],
};

test("Python's message arrives whole, wherever it lies in Streamlit's buffer", () => {
  for (let offset = 0; offset <= 8; offset++) {
    const buffer = new Uint8Array(PACKED.length + 16).fill(255);
    buffer.set(PACKED, offset);
    assert.deepEqual(unpack(buffer.subarray(offset, offset + PACKED.length)), MESSAGE);
  }
});

test("writing to an array leaves Streamlit's copy as it was, for the next render", () => {
  const data = new Uint8Array(PACKED);
  unpack(data).flags.fill(9);
  assert.deepEqual(unpack(data), MESSAGE);
});
