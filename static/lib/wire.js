/** Reads what `pack` in playground/charts/wire.py writes. */

/** @type {Record<string, new (buffer: ArrayBuffer, start: number, count: number) => unknown>} */
const TYPES = {
  b1: Uint8Array,
  u1: Uint8Array,
  i1: Int8Array,
  u2: Uint16Array,
  i2: Int16Array,
  u4: Uint32Array,
  i4: Int32Array,
  f4: Float32Array,
  f8: Float64Array,
};

/**
 * @template T
 * @param {import("./messages.js").Packed<T>} data
 * @returns {T} the message, with a typed array wherever Python had a NumPy one
 */
export function unpack(data) {
  // Typed arrays must be aligned, and Streamlit's view into its own message need not be.
  const { buffer } = new Uint8Array(data);
  const length = new DataView(buffer).getUint32(0, true);
  const json = new TextDecoder().decode(new Uint8Array(buffer, 8, length));
  return JSON.parse(json, (_, value) => {
    if (!Array.isArray(value?.$array)) return value;
    const [type, start, count] = value.$array;
    return new TYPES[type](buffer, 8 + length + start, count);
  });
}
