/** Reading a racer's path at a moment of the race. */

/** @import {Look, Runner} from "./messages.js" */

/**
 * @param {Look | Runner} racer
 * @returns {racer is Runner}
 */
export function isRunning(racer) {
  return "times" in racer;
}

/**
 * The last entry at or before `time`, and the share of the way from it to the next.
 * @param {Runner} racer
 * @param {number} time
 */
export function entryAt({ times }, time) {
  const place = Math.min(times.length - 1, time / times[1] + 1e-9);
  return [Math.floor(place), place % 1];
}

/** Plays a race from 0 to its length. Most happens early, so it starts slowly. */
export class Timeline {
  share = 0;
  length = 1;
  playing = false;
  #frame = 0;

  /** @param {() => void} paint */
  constructor(paint) {
    this.paint = paint;
  }

  get time() {
    return this.length * (0.12 * this.share + 0.88 * this.share ** 2.5);
  }

  /** @param {number} from a share of the playing time */
  play(from, seconds = 7) {
    this.seek(from);
    this.playing = true;
    /** @type {number | undefined} */
    let began;
    /** @param {number} now */
    const next = (now) => {
      began ??= now;
      this.share = Math.min(1, from + (now - began) / (1000 * seconds));
      this.playing = this.share < 1;
      this.paint();
      if (this.playing) this.#frame = requestAnimationFrame(next);
    };
    this.#frame = requestAnimationFrame(next);
  }

  stop() {
    cancelAnimationFrame(this.#frame);
    this.playing = false;
  }

  /** @param {number} share */
  seek(share) {
    this.stop();
    this.share = share;
    this.paint();
  }
}
