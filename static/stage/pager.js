import { el, fill, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";

/** "Rows 1–16 of 64", between buttons that turn the page. It hides while one page holds them all. */
export class Pager {
  first = 0;
  size = 0;
  label = el("span.soft");

  /**
   * @param {import("../lib/messages.js").Words} words
   * @param {string} what
   * @param {(first: number) => void} turn
   */
  constructor(words, what, turn) {
    this.words = words;
    this.what = what;
    /** @type {(name: string, by: number, sign: string) => HTMLButtonElement} */
    const button = (name, by, sign) => {
      return el(
        "button",
        {
          "aria-label": `${what}: ${words[name]}`,
          onclick: () => turn(this.first + by * this.size),
        },
        sign,
      );
    };
    this.back = button("previous", -1, "‹");
    this.on = button("next", 1, "›");
    this.node = el("div.stepper", {}, this.back, this.label, this.on);
  }

  /**
   * @param {number} first
   * @param {number} size
   * @param {number} total
   */
  show(first, size, total) {
    Object.assign(this, { first, size });
    const range = {
      what: this.what,
      first: count(first + 1),
      last: count(Math.min(first + size, total)),
      count: count(total),
    };
    setText(this.label, fill(this.words.range, range));
    this.node.hidden = total <= size;
    this.back.disabled = first === 0;
    this.on.disabled = first + size >= total;
  }
}
