/** Controls that show Python's values without getting in the way of typing. */

import { el, optionsOf } from "../lib/dom.js";
import { explain } from "../lib/tooltip.js";

let made = 0;

/** A control under its label. */
export function field(label, control, help) {
  control.id = `field-${++made}`;
  if (help) explain(control, help);
  return el("div.field", {}, el("label", { for: control.id }, label), control);
}

/** The number in a box, or null. */
export const numberIn = (input) =>
  Number.isFinite(input.valueAsNumber) ? input.valueAsNumber : null;

/**
 * @param {Record<string, any>} props
 * @param {(value: number | null) => void} [entered] called on Enter, or on leaving it changed
 */
export function numberBox(props, entered) {
  const input = el("input", { type: "number", step: "any", inputmode: "decimal", ...props });
  input.addEventListener("input", () => (input.typing = true));
  input.addEventListener("blur", () => (input.typing = false));
  input.addEventListener("change", () => {
    input.typing = false;
    entered?.(numberIn(input));
  });
  return input;
}

export function showNumber(input, value) {
  if (!input.typing && input.value !== `${value}`) input.value = value;
}

/** A menu is rebuilt only when its options change, since that would close it. */
export function showMenu(select, options, value) {
  const key = JSON.stringify(options);
  if (key !== select.offered) select.replaceChildren(...optionsOf(options));
  Object.assign(select, { offered: key, value });
}
