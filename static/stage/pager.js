import { el, fill, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";

/** "Rows 1–16 of 64", between buttons that turn the page. It hides while one page holds them all. */
export class Pager {
  /** @param {(first: number) => void} turn */
  constructor(words, what, turn) {
    Object.assign(this, { words, what, label: el("span.soft") });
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
    [this.back, this.on] = [button("previous", -1, "‹"), button("next", 1, "›")];
    this.node = el("div.stepper", {}, this.back, this.label, this.on);
  }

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
