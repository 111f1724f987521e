/** Tabs that the arrow keys move between. */

import { el } from "./dom.js";

export class Tabs {
  /**
   * @param {[name: string, title: string, panel: HTMLElement][]} pages
   * @param {(name: string) => void} changed
   */
  constructor(pages, changed) {
    this.changed = changed;
    this.current = pages[0][0];
    /** @type {{name: string, tab: HTMLButtonElement, panel: HTMLElement}[]} */
    this.pages = pages.map(([name, title, panel], index) => {
      /** @param {KeyboardEvent} event */
      const onkeydown = ({ key }) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (!step) return;
        const next = this.pages[(index + step + pages.length) % pages.length];
        this.open(next.name);
        next.tab.focus();
      };
      panel.setAttribute("role", "tabpanel");
      panel.setAttribute("aria-label", title);
      const tab = el("button", { role: "tab", onclick: () => this.open(name), onkeydown }, title);
      return { name, tab, panel };
    });
    this.node = el("div.tabs", { role: "tablist" }, ...this.pages.map(({ tab }) => tab));
    this.show(this.current);
  }

  /** @param {string} name */
  show(name) {
    this.current = name;
    for (const page of this.pages) {
      page.panel.hidden = page.name !== name;
      page.tab.setAttribute("aria-selected", `${page.name === name}`);
      page.tab.tabIndex = page.name === name ? 0 : -1;
    }
  }

  /** @param {string} name */
  open(name) {
    this.show(name);
    this.changed(name);
  }
}
