// The room's page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { checkLooks, openPage } from "./page.js";
import { PHONE, assertRoomShowsTheBoard, scoreboard, setClock, startPractice } from "./practice.js";
import { BINARY, TOKEN, atEnd, eventually, launchBrowser, newDatabase, newFolder } from "./site.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const CALM = { reducedMotion: "reduce" };
const stageBecomes = (room, text) => room.locator("#stage", { hasText: text }).waitFor();
const pinnedNames = (room) => room.locator(".board-strip .board-name").allTextContents();

async function openRoom(t, site, options) {
  const room = await openPage(t, browser, site, { ...CALM, ...options });
  await room.goto(site.room);
  await room.locator("#connection", { hasText: "live" }).waitFor();
  return room;
}

// The names in the rows that a pane shows whole.
const namesInSight = (room, pane) =>
  room.locator(pane).evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    const isWhole = (box) => box.top > top - 1 && box.bottom < Math.min(bottom, innerHeight) + 1;
    const rows = [...element.querySelectorAll(".board-row")].filter((row) => isWhole(row.getBoundingClientRect()));
    return rows.map((row) => row.querySelector(".board-name").textContent);
  });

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

test("a tour visits our team's rivals, and one of the coach's tabs steps the reveal for each press of a clicker", async (t) => {
  const site = await startPractice(t, [scoreboard(t, 60), "--team", "Owls", ...newDatabase(t)]);
  await setClock(site, { at: "3:00" });
  // Both pages must be in one browser, as on a laptop with a projector.
  const laptop = await browser.newContext({ reducedMotion: "reduce" });
  atEnd(t, () => laptop.close());
  const [room, coach] = await Promise.all([openPage(t, laptop, site), openPage(t, laptop, site)]);
  await Promise.all([room.goto(site.room), coach.goto(site.coach)]);
  const ourPlace = room.locator(".board-list .board-row", { hasText: "Owls" });
  await Promise.all([stageBecomes(room, "Paused"), coach.locator("#desk").waitFor()]);
  assert.equal(await ourPlace.count(), 0);
  await room.getByRole("button", { name: "Tour" }).click();
  await ourPlace.waitFor();

  await setClock(site, { at: "5:00" });
  await room.locator("#stage", { hasText: "Time is up" }).waitFor();
  const left = parseInt((await room.locator("#remark").innerText()).slice(2));
  let steps = 0;
  laptop.on("request", (request) => (steps += request.url().endsWith("/reveal")));
  const press = async (times, total) => {
    for (let pressed = 0; pressed < times; pressed++) await room.keyboard.press("PageDown");
    await room.getByText(`${left - total} frozen results`).waitFor();
    await sleep(300);
    await eventually(() => assert.equal(steps, total));
  };
  await press(1, 1);

  const [keyless, second] = [await openPage(t, laptop, site), await openPage(t, laptop, site)];
  await keyless.goto(site.coach.split("#")[0]);
  await second.goto(site.coach);
  await second.locator("#desk").waitFor();
  await press(8, 9);
  await coach.close();
  await press(3, 12);
});

for (const [own, problems] of [[1, 13], [3, 6], [12, 6], [12, 13], [12, 15], [30, 13]]) {
  test(`${own} of our teams and ${problems} problems leave room for ghosts`, async (t) => {
    const names = Array.from({ length: own }, (_, team) => `Our team ${team + 1}`);
    const site = await startPractice(t, [scoreboard(t, 60, problems), "--team", ...names, ...newDatabase(t)]);
    await setClock(site, { at: "4:30" });
    const room = await openRoom(t, site);
    for (const [width, height, ours, ghosts] of [[1920, 1080, 12, 8], [1280, 720, 12, 8], [1024, 768, 12, 8], [844, 340, 3, 4]]) {
      await room.setViewportSize({ width, height });
      await checkLooks(room, `room-${own}x${problems}-${width}`);
      const [strip, list] = [await namesInSight(room, ".board-strip"), await namesInSight(room, ".board-list")];
      assert.ok(strip.length >= Math.min(own, own > 12 ? ours - 1 : ours), `${width}: ${strip}`);
      assert.ok(list.filter((name) => !names.includes(name)).length >= ghosts, `${width}: ${list}`);
      const cut = await room.locator(".board-content .board-cell").evaluateAll((all) => all.filter((cell) => cell.scrollWidth > cell.clientWidth + 1).length);
      assert.equal(cut, 0, `${width}: cells are cut off`);
    }
  });
}

test("a pin outlasts the start and a reload, and does not pass to a stranger", async (t) => {
  // The problem's title is sent at the start, and the whole field with it.
  const file = join(newFolder(t), "old.dat");
  writeFileSync(file, '@contest "Old"\n@contlen 300\n@p A,Apples,20,0\n@t 1,0,1,"Ghost 3"\n@t 2,0,1,"Ghost 4"\n@s 2,A,1,60,OK\n');
  const args = [file, "--team", "Owls"];
  const site = await startPractice(t, [...args, ...newDatabase(t)]);
  const room = await openRoom(t, site);
  for (const name of ["Ghost 3", "Ghost 4", "Ghost 3"]) await room.locator(".board-list").getByText(name).click();
  await setClock(site, { at: "3:00" });
  await stageBecomes(room, "Paused");
  assert.deepEqual(await pinnedNames(room), ["Ghost 4", "Owls"]);
  await room.reload();
  await stageBecomes(room, "Paused");
  assert.deepEqual(await pinnedNames(room), ["Ghost 4", "Owls"]);

  await site.stop();
  writeFileSync(file, readFileSync(file, "utf8").replace("Ghost 4", "Ghost 5"));
  await startPractice(t, [...args, ...newDatabase(t)], site.port);
  await room.reload();
  await stageBecomes(room, "Not started");
  assert.deepEqual(await pinnedNames(room), ["Owls"]);
});

test("the room of a deleted contest stops, and says so", async (t) => {
  const site = await startPractice(t, [scoreboard(t, 6), "--team", "Owls", ...newDatabase(t)]);
  await setClock(site, { running: true, speed: 60 });
  const room = await openRoom(t, site);
  await fetch(`${site.url}/api/v1/contests/1`, { method: "DELETE", headers: { Authorization: `Bearer ${TOKEN}` } });
  await room.getByRole("alert").getByText("This contest is gone.").waitFor();
  const time = await room.locator("#clock").innerText();
  await checkLooks(room, "room-gone");
  await sleep(300);
  assert.deepEqual([await room.locator("#clock").innerText(), await room.locator("#board").isVisible()], [time, false]);
});

test("a room without the pass closes while another practice is behind it, and opens again", async (t) => {
  const args = [scoreboard(t, 6), "--freeze", "0", ...newDatabase(t)];
  const site = await startPractice(t, [...args, "--team", "Owls"]);
  await setClock(site, { at: "5:00" });
  const [stranger, room] = [await openPage(t, browser, site, PHONE), await openRoom(t, site)];
  await stranger.clock.install();
  await stranger.goto("/contests/1");
  await stageBecomes(stranger, "Final standings");

  const env = { ...process.env, UPSOLVE_TOKEN: TOKEN };
  execFileSync(BINARY, ["practice", ...args, "--team", "Larks"], { env, stdio: "ignore" });
  await stranger.getByText("These results are not public for now.").waitFor();
  await checkLooks(stranger, "room-refused");
  await setClock(site, { at: "1:00" });
  await room.getByText("looking back").waitFor();
  await setClock(site, { at: "5:00" });
  await stageBecomes(room, "Final standings");
  const links = await room.locator("#debriefs a").evaluateAll((all) => all.map((link) => link.href));
  assert.deepEqual(links, ["/debrief/our-1?", "/replay?"].map((page) => site.room.replace("?", page)));

  await fetch(`${site.url}/api/v1/contests/2`, { method: "DELETE", headers: { Authorization: `Bearer ${TOKEN}` } });
  await stranger.clock.fastForward(10_000);
  await stageBecomes(stranger, "Final standings");
  assert.deepEqual([await stranger.locator("#refusal").innerText(), await stranger.locator("#board").isVisible()], ["", true]);
  await room.setViewportSize({ width: 844, height: 340 });
  await checkLooks(room, "room-final-low");
  assert.ok((await namesInSight(room, ".board-list")).length >= 4);
});

test("a search ignores accents, prefers the exact name, scrolls to it, and says when there is none", async (t) => {
  const site = await startPractice(t, [scoreboard(t, 200), "--team", "Søren", "Soren", "Ghost", ...newDatabase(t)]);
  await setClock(site, { at: "3:00" });
  const room = await openRoom(t, site, PHONE);
  const [box, lit] = [room.getByLabel("Find a team"), room.locator(".board-list .focus .board-name")];
  for (const [typed, name] of [["ghost", "Ghost"], ["LODZ", "Łódź 🚣"], ["SØREN", "Søren"], ["探索", "二分探索"], ["soren", "Soren"]]) {
    await box.fill(typed);
    assert.equal(await lit.innerText(), name);
    assert.ok((await namesInSight(room, ".board-list")).includes(name), name);
  }
  await box.fill("nobody");
  assert.deepEqual([await room.locator("#found").innerText(), await lit.count()], ["No team matches.", 0]);
  await checkLooks(room, "room-no-match");
  await box.fill("");
  assert.equal(await room.locator("#found").innerText(), "");
});
