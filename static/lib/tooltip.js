/** One floating note per component: help for the control in hand, or a reading under the pointer. */

import { el, setText } from "./dom.js";

/** Give a control its sentence of help, for the tooltip and for screen readers. */
export function explain(node, sentence) {
  node.setAttribute("aria-description", sentence);
  return node;
}

export class Tooltip {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.node = el("div.tooltip", {
      "aria-hidden": "true",
      "data-testid": "tooltip",
      hidden: true,
    });
    root.append(this.node);
    const offer = (target, delay) => {
      const control = target.closest("label")?.control ?? target.closest("[aria-description]");
      if (delay && control && control === this.pressed) return; // it has been found and used
      this.pressed = null;
      if (!control?.hasAttribute("aria-description")) return;
      this.hide();
      this.timer = setTimeout(() => {
        const { left, bottom } = control.getBoundingClientRect();
        if (control.isConnected)
          this.show(control.getAttribute("aria-description"), left - 14, bottom - 8);
      }, delay);
    };
    root.addEventListener("pointerover", ({ target }) => offer(target, 450));
    root.addEventListener(
      "focusin",
      ({ target }) => target.matches(":focus-visible") && offer(target, 900),
    );
    root.addEventListener(
      "pointerdown",
      ({ target }) => (this.pressed = target.closest("[aria-description]")),
    );
    // A finger cannot hover, so a tap on a control's label asks for its help.
    root.addEventListener("click", (event) => {
      if (event.pointerType !== "touch" || !event.target.matches(".field > label")) return;
      event.preventDefault();
      offer(event.target, 0);
    });
    for (const type of ["pointerout", "pointerdown", "focusout", "keydown", "change"]) {
      root.addEventListener(type, () => this.hide());
    }
    addEventListener("scroll", () => this.hide(), true);
  }

  /** Show text beside a point of the window, on whichever side has room. */
  show(text, x, y) {
    setText(this.node, text);
    this.node.hidden = false;
    const { offsetWidth, offsetHeight } = this.node;
    const left = x + 14 + offsetWidth < innerWidth - 4 ? x + 14 : x - 14 - offsetWidth;
    const top = y + 14 + offsetHeight < innerHeight - 4 ? y + 14 : y - 30 - offsetHeight;
    this.node.style.translate = `${Math.max(4, left)}px ${Math.max(4, top)}px`;
  }

  hide() {
    clearTimeout(this.timer);
    this.node.hidden = true;
  }
}
