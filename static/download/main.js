/** Saves a file that Python has just made. A picture arrives as SVG, and is saved as PNG. */
import { el } from "../lib/dom.js";
import { unpack } from "../lib/wire.js";

const SHARPNESS = 3; // pixels for each of the SVG's, enough for print
let saved = "";

/** Drawn here because the browser has the fonts, Chinese included, that a server may lack. */
async function toPng(svg) {
  const image = el("img", { src: URL.createObjectURL(svg) });
  await image.decode();
  const [width, height] = [image.width * SHARPNESS, image.height * SHARPNESS];
  const canvas = el("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

async function save({ name, type, bytes }) {
  const blob = new Blob([bytes], { type });
  const href = URL.createObjectURL(name.endsWith(".png") ? await toPng(blob) : blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export default function ({ data }) {
  const file = unpack(data);
  if (!file || file.id === saved) return;
  saved = file.id;
  save(file);
}
