/** Sends changed choices to `mount_choosing` in playground/ui/choices.py. */

import { Link } from "./link.js";

export class Chooser {
  #link = new Link(() => {});

  /** The changes that Python has yet to confirm. */
  get pending() {
    return Object.assign({}, ...this.#link.pending.map(({ values }) => values));
  }

  /** @param {Record<string, any>} values */
  choose(values) {
    this.#link.send({ values }, (unsent) => Object.assign(unsent.values, values));
  }

  /**
   * Call on every render.
   * @param {(name: string, value: any) => void} trigger the component's `setTriggerValue`
   * @param {any} answer the component's data
   */
  connect(trigger, answer) {
    const link = this.#link;
    link.trigger = trigger;
    link.heard(answer);
    // Until there is something to tell, asking would only rerun the page for nothing.
    if (link.asks || link.pending.length) link.follow(answer, false);
  }

  disconnect() {
    this.#link.trigger = null;
  }
}
