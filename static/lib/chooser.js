/** Sends changed choices to `mount_choosing` in playground/ui/choices.py, one message at a time. */

const PATIENCE = 1500; // milliseconds; Streamlit loses a message now and then

export class Chooser {
  #send = () => {};
  #values = {};
  #id = null;
  #newer = false;
  #timer = 0;

  /** The changes that Python has yet to confirm. */
  get pending() {
    return this.#values;
  }

  /** @param {Record<string, any>} values */
  choose(values) {
    this.#values = { ...this.#values, ...values };
    if (this.#id) this.#newer = true;
    else this.#post();
  }

  /**
   * Call on every render.
   * @param {(name: string, value: any) => void} send the component's `setTriggerValue`
   * @param {string | null} heard the last message that Python acted on
   */
  connect(send, heard) {
    this.#send = send;
    if (this.#id && heard !== this.#id) this.#wait();
    else if (this.#newer) this.#post();
    else this.#forget();
  }

  /** Call on unmount. What is pending goes again if the component is mounted again at once. */
  disconnect() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#forget(), PATIENCE);
  }

  #forget() {
    clearTimeout(this.#timer);
    [this.#id, this.#values, this.#newer] = [null, {}, false];
  }

  #post() {
    if (this.#newer || !this.#id) this.#id = Math.random().toString(36).slice(2);
    this.#newer = false;
    this.#send("event", { id: this.#id, values: this.#values });
    this.#wait();
  }

  #wait() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#post(), PATIENCE);
  }
}
