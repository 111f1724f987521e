import assert from "node:assert/strict";
import { test } from "node:test";
import { Player } from "../../static/stage/player.js";
import { openPage } from "./fake-browser.js";

const AWAY = 180; // seconds

/** A run that makes 60 frames a second, which reach the player nine at a time. */
function play(t) {
  const page = openPage(t);
  const painted = [];
  const player = new Player((frame) => painted.push(frame));
  const server = { time: 5000 };
  const make = (length) => {
    server.time += length / 60;
    return Array.from({ length }, (_, i) => ({ time: server.time - (length - 1 - i) / 60 }));
  };
  const watch = (batches) => {
    for (let i = 0; i < batches; i++) {
      page.wait(150);
      player.add(make(9));
    }
  };
  watch(20);
  return { page, player, server, painted, make, watch };
}

function assertMovesAtOnce({ server, painted, watch }) {
  const before = painted.length;
  watch(6);
  assert.ok(painted.length - before > 40, "most of the frames since are painted");
  assert.ok(server.time - painted.at(-1).time < 0.4, "and the picture is up to date");
}

test("the picture moves at once in a tab that was hidden for three minutes", (t) => {
  const run = play(t);
  // The server trains on for a moment after the last ask, and those frames wait for the next.
  const waiting = run.make(60);
  run.page.wait(1000 * (AWAY + 1));
  run.server.time += AWAY;
  run.player.add(waiting);
  assertMovesAtOnce(run);
});

for (const [whose, browser, server] of [
  ["the browser's clock", 0, AWAY],
  ["the server's clock", AWAY, 0],
  ["neither clock", AWAY, AWAY],
]) {
  test(`the picture moves at once after a sleep in which ${whose} stood still`, (t) => {
    const run = play(t);
    run.page.sleep(1000 * browser);
    run.server.time += server;
    assertMovesAtOnce(run);
  });
}
