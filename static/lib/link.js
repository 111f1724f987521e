/**
 * The browser's side of the live loop: it asks, and Python answers.
 *
 * Messages get lost both ways, so events are numbered and repeated until acknowledged, every ask
 * names the versions of the parts it holds, and silence is met by asking again.
 */

import { ready } from "../address/follow.js";

const SILENCE = 1500;
const OFFLINE = 5000;

export class Link {
  /** @param {(online: boolean) => void} connection */
  constructor(connection) {
    this.connection = connection;
    this.page = Math.random().toString(36).slice(2);
    this.trigger = null; // Streamlit's setTriggerValue, while mounted
    this.pending = []; // events not yet acknowledged
    this.have = {};
    this.view = {};
    this.events = this.sent = this.asks = this.lag = this.askedAt = this.waitingSince = 0;
    this.urgent = this.due = false; // an answer is awaited to something that the visitor did; more is queued
    document.addEventListener("visibilitychange", () => this.ask());
  }

  /** Tell Python what the visitor did. `merge` may fold it into the last event that is still unsent. */
  send(event, merge) {
    const last = this.pending.at(-1);
    if (!(last?.n > this.sent && last.do === event.do && merge?.(last))) {
      this.pending.push({ ...event, n: ++this.events });
    }
    this.hurry();
  }

  /** Change what is on show. */
  look(view) {
    const before = JSON.stringify(this.view);
    Object.assign(this.view, view);
    if (JSON.stringify(this.view) !== before) this.hurry();
  }

  /** Ask at once, but keep one such ask in flight, so that a drag cannot flood the server. */
  hurry() {
    if (this.urgent) this.due = true;
    else this.ask(true);
  }

  ask(urgent = this.urgent) {
    clearTimeout(this.timer);
    // A hidden tab stops asking, and the server then stops its run.
    if (!this.trigger || (document.hidden && !this.pending.length)) return;
    const { page, pending, have, view, lag } = this;
    Object.assign(this, { urgent, due: false, sent: this.events, askedAt: performance.now() });
    this.waitingSince ||= this.askedAt;
    if (ready()) this.trigger("event", { page, n: ++this.asks, events: pending, have, view, lag });
    const patience = urgent && this.askedAt === this.waitingSince ? 400 + 2000 * lag : SILENCE;
    this.timer = setTimeout(() => {
      if (performance.now() - this.waitingSince > OFFLINE) this.connection(false);
      this.ask();
    }, patience);
  }

  /** Note an answer, before it is shown. */
  heard(answer) {
    this.connection(true);
    this.waitingSince = 0;
    for (const [name, { version }] of Object.entries(answer.parts)) this.have[name] = version;
    if (answer.page === this.page)
      this.pending = this.pending.filter(({ n }) => n > answer.acknowledged);
  }

  /** Decide when to ask next. `busy` says that the server has more to come. */
  follow(answer, busy) {
    if (answer.page === this.page && answer.n < this.asks) return; // a later ask is under way
    clearTimeout(this.timer);
    const waited = performance.now() - this.askedAt;
    const first = answer.page !== this.page;
    if (!first && answer.n !== this.answered)
      this.lag += 0.25 * (Math.min(waited / 1000, 3) - this.lag);
    Object.assign(this, { urgent: false, answered: answer.n });
    if (this.due || this.pending.length || first) this.ask(!first);
    else if (busy) this.timer = setTimeout(() => this.ask(), 1000 * answer.wait - waited);
  }
}
