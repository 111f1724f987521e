/** Frames arrive in batches. This spreads them out again, at the pace at which they were made. */

const LATE = 0.1; // seconds behind, beyond which frames are skipped

export class Player {
  /** @param {(frame: any) => void} paint */
  constructor(paint) {
    this.paint = paint;
    this.queue = [];
    this.delay = null; // from a frame's time on the server's clock to its showing on ours
  }

  add(frames) {
    if (!frames.length) return;
    // Just enough delay that a batch arrives before its first frame is due. It shrinks slowly.
    const needed = performance.now() / 1000 - frames[0].time + 0.02;
    this.delay =
      needed > (this.delay ?? -Infinity) ? needed : this.delay + 0.08 * (needed - this.delay);
    this.queue.push(...frames);
    this.queue.splice(0, this.queue.length - 120); // nothing is painted while the tab is hidden
    this.request ||= requestAnimationFrame(() => this.tick());
  }

  clear() {
    this.queue = [];
    this.delay = null;
  }

  tick() {
    const now = performance.now() / 1000 - this.delay;
    while (this.queue.length > 1 && this.queue[0].time < now - LATE) this.queue.shift();
    if (this.queue[0]?.time <= now) this.paint(this.queue.shift());
    this.request = this.queue.length && requestAnimationFrame(() => this.tick());
  }
}
