/** Sends changed values to `mount_sending` in playground/ui/choices.py. */

import { Link } from "./link.js";

export class Chooser {
  #link = new Link(() => {});

  /** The changes that Python has yet to confirm. */
  get pending() {
    return Object.assign({}, ...this.#link.pending.map(({ values }) => values));
  }

  get busy() {
    return this.#link.pending.length > 0;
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
    const returning = !link.trigger;
    link.trigger = trigger;
    link.heard(answer);
    // An ask that was lost as the component went away has had nothing to repeat it.
    if (returning && link.asks > answer.n) return link.ask();
    // Until there is something to tell, asking would only rerun the page for nothing.
    if (link.asks || link.pending.length) link.follow(answer, false);
  }

  disconnect() {
    this.#link.trigger = null;
  }
}
