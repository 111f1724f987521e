/** Frames arrive in batches. This spreads them out again, at the pace at which they were made. */

/** @import {Frame} from "./messages.js" */

const LATE = 0.1; // seconds behind, beyond which frames are skipped

export class Player {
  /** @type {Frame[]} */
  queue = [];
  delay = -Infinity; // from a frame's time on the server's clock to its showing on ours
  request = 0;

  /** @param {(frame: Frame) => void} paint */
  constructor(paint) {
    this.paint = paint;
  }

  /** @param {Frame[]} frames */
  add(frames) {
    if (!frames.length) return;
    // Just enough delay that a batch arrives before its first frame is due. It shrinks slowly,
    // unless it was set by frames that had waited, as they do for a hidden tab.
    const needed = performance.now() / 1000 - frames[0].time + 0.02;
    const steady = needed < this.delay && this.delay < needed + 1;
    this.delay = steady ? this.delay + 0.08 * (needed - this.delay) : needed;
    this.queue.push(...frames);
    this.queue.splice(0, this.queue.length - 120); // nothing is painted while the tab is hidden
    this.request ||= requestAnimationFrame(() => this.tick());
  }

  clear() {
    this.queue = [];
    this.delay = -Infinity;
  }

  tick() {
    const now = performance.now() / 1000 - this.delay;
    while (this.queue.length > 1 && this.queue[0].time < now - LATE) this.queue.shift();
    const next = this.queue[0];
    if (next?.time <= now) {
      this.queue.shift();
      this.paint(next);
    }
    this.request = this.queue.length && requestAnimationFrame(() => this.tick());
  }
}
