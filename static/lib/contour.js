/** Level lines of values on a square grid that runs across first, from the bottom left. */

/**
 * Add the line where the grid crosses `level` to the current path, by marching squares.
 * @param {CanvasRenderingContext2D} ctx
 * @param {ArrayLike<number>} grid side × side values
 * @param {number} level
 * @param {number} width of the picture, in pixels
 * @param {number} height
 */
export function traceContour(ctx, grid, level, width, height) {
  const side = Math.sqrt(grid.length);
  const [dx, dy] = [width / (side - 1), height / (side - 1)];
  for (let row = 0; row < side - 1; row++) {
    for (let column = 0; column < side - 1; column++) {
      const at = row * side + column;
      // The cell's corners, anticlockwise from its bottom left.
      const a = grid[at] - level;
      const b = grid[at + 1] - level;
      const c = grid[at + side + 1] - level;
      const d = grid[at + side] - level;
      if (a >= 0 === b >= 0 && b >= 0 === c >= 0 && c >= 0 === d >= 0) continue;
      const cuts = [];
      if (a >= 0 !== b >= 0) cuts.push([a / (a - b), 0]);
      if (b >= 0 !== c >= 0) cuts.push([1, b / (b - c)]);
      if (d >= 0 !== c >= 0) cuts.push([d / (d - c), 1]);
      if (a >= 0 !== d >= 0) cuts.push([0, a / (a - d)]);
      // At a saddle, the centre's side decides which cuts pair up.
      if (cuts.length === 4 && a + b + c + d >= 0 !== a >= 0) cuts.push(...cuts.splice(0, 1));
      cuts.forEach(([x, y], i) => {
        ctx[i % 2 ? "lineTo" : "moveTo"]((column + x) * dx, height - (row + y) * dy);
      });
    }
  }
}

/**
 * The grid's values at the centres of size × size pixels, in an image's order: top row first.
 * @param {ArrayLike<number>} grid
 * @param {Float32Array} out size × size
 */
export function resample(grid, out) {
  const [side, size] = [Math.sqrt(grid.length), Math.sqrt(out.length)];
  const line = new Float32Array(side);
  const step = (side - 1) / size;
  for (let row = 0, i = 0; row < size; row++) {
    const y = (size - row - 0.5) * step;
    const below = (y | 0) * side;
    const up = y - (y | 0);
    for (let c = 0; c < side; c++)
      line[c] = grid[below + c] * (1 - up) + grid[below + side + c] * up;
    for (let column = 0; column < size; column++) {
      const x = (column + 0.5) * step;
      const left = x | 0;
      out[i++] = line[left] + (line[left + 1] - line[left]) * (x - left);
    }
  }
  return out;
}
