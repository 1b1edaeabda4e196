// The room's page in Chromium.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { checkLooks, openPage } from "./page.js";
import { PHONE, assertRoomShowsTheBoard, scoreboard, setClock, startPractice } from "./practice.js";
import { launchBrowser, newDatabase } from "./site.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

test("the room of 5,000 teams draws only what is in sight, and outlives a restart", async (t) => {
  const args = [scoreboard(t, 5000), "--team", "Owls", ...newDatabase(t)];
  const site = await startPractice(t, args);
  const room = await openPage(t, browser, site, { ...PHONE, reducedMotion: "reduce" });
  await room.goto(site.room);
  await room.getByLabel("Find a team").fill("Ghost 2500");
  for (const at of [100, 101, 102, 30]) {
    await setClock(site, { at });
    await assertRoomShowsTheBoard(room, site);
  }
  assert.ok((await room.locator(".board-row").count()) < 40);
  await checkLooks(room, "room-phone");

  await site.stop();
  await room.getByText("reconnecting").waitFor();
  await startPractice(t, args, site.port);
  await setClock(site, { at: 200 });
  await room.locator("#clock", { hasText: "1:40:00" }).waitFor();
  await assertRoomShowsTheBoard(room, site);
});

test("a tour visits our team's rivals, and a clicker on the room's page steps the reveal", async (t) => {
  const site = await startPractice(t, [scoreboard(t, 60), "--team", "Owls", ...newDatabase(t)]);
  await setClock(site, { at: "3:00" });
  // Both pages must be in one browser, as on a laptop with a projector.
  const laptop = await browser.newContext({ reducedMotion: "reduce" });
  t.after(() => laptop.close());
  const [room, coach] = await Promise.all([openPage(t, laptop, site), openPage(t, laptop, site)]);
  await Promise.all([room.goto(site.room), coach.goto(site.coach)]);
  const ourPlace = room.locator(".board-list .board-row", { hasText: "Owls" });
  await room.locator("#stage", { hasText: "Paused" }).waitFor();
  assert.equal(await ourPlace.count(), 0);
  await room.getByRole("button", { name: "Tour" }).click();
  await ourPlace.waitFor();

  await setClock(site, { at: "5:00" });
  await room.locator("#stage", { hasText: "Time is up" }).waitFor();
  const left = parseInt((await room.locator("#remark").innerText()).slice(2));
  await room.keyboard.press("PageDown");
  await room.getByText(`${left - 1} frozen results`).waitFor();
});
