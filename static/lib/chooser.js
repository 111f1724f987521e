/** Sends changed values to `mount_sending` in playground/ui/choices.py. */

/** @import {Ask, Choice, Envelope, Trigger} from "./messages.js" */
import { Link } from "./link.js";

/** @template {object} Values */
export class Chooser {
  /** @type {Link<Choice<Values>>} */
  #link = new Link(() => {});

  /**
   * The changes that Python has yet to confirm.
   * @returns {Partial<Values>}
   */
  get pending() {
    return Object.assign({}, ...this.#link.pending.map(({ values }) => values));
  }

  get busy() {
    return this.#link.pending.length > 0;
  }

  /** @param {Partial<Values>} values */
  choose(values) {
    this.#link.send({ values }, (unsent) => Object.assign(unsent.values, values));
  }

  /**
   * Call on every render.
   * @param {Trigger<Ask<Choice<Values>>>} trigger the component's `setTriggerValue`
   * @param {Envelope} answer the component's data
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
