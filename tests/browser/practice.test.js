// A whole practice, with the room's page and the coach's open.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { checkLooks, follow, leaveBy, openPage, shows } from "./page.js";
import { PHONE, PROJECTOR, assertRoomShowsTheBoard, cellBecomes, enter, scoreboard, setClock, startPractice } from "./practice.js";
import { TOKEN, launchBrowser, newDatabase, startSite } from "./site.js";

const MARKUP = `<img src=x onerror=alert(1)> "فريق 3)`;

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

test("a practice goes from its start to its debrief", async (t) => {
  const site = await startPractice(t, [scoreboard(t, 12), "--team", "Owls", MARKUP, ...newDatabase(t)]);
  const [room, coach] = await Promise.all([openPage(t, browser, site, PROJECTOR), openPage(t, browser, site, PHONE)]);
  coach.on("dialog", (question) => question.accept());
  const requested = [];
  coach.on("request", (request) => requested.push(request.url().split("#")[0], request.headers().referer ?? ""));
  await Promise.all([room.goto(site.room), coach.goto(site.coach)]);
  const stage = (text) => room.locator("#stage", { hasText: text }).waitFor();
  await stage("Not started");
  assert.equal(await room.locator("#clock").innerText(), "5:00:00");

  await coach.getByRole("button", { name: "Start" }).click();
  await stage("Running");
  await enter(coach, "Owls", "A", "Not judged yet");
  await enter(coach, "Owls", "A", "Wrong answer");
  await cellBecomes(room, "Owls", "A", "wrong");
  await enter(coach, "Owls", "A", "Accepted");
  await cellBecomes(room, "Owls", "A", "first");
  await enter(coach, MARKUP, "C", "Accepted");
  await cellBecomes(room, MARKUP, "C", "first");
  await coach.locator("#toast").getByRole("button", { name: "Undo" }).click();
  await cellBecomes(room, MARKUP, "C", "");

  await coach.locator("#toast").getByRole("button", { name: "Restore" }).click();
  await cellBecomes(room, MARKUP, "C", "first");
  const undo = coach.locator("#runs li:first-child:nth-last-child(3)").getByRole("button", { name: "Undo" });
  await undo.click({ trial: true });
  // The page times the taps, since a busy machine would put the test's too far apart.
  await undo.evaluate((button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    for (const pause of [0, 60]) setTimeout(() => document.elementFromPoint(x + width / 2, y + height / 2).click(), pause);
  });
  await cellBecomes(room, MARKUP, "C", "");
  await coach.locator("#runs li").nth(2).waitFor({ state: "detached" });
  assert.equal(await coach.locator("#runs li").count(), 2, "a double tap undoes one run");

  await coach.getByLabel("Speed").selectOption("300");
  await room.locator('.board-list [data-label="A"][data-kind="solved"]').first().waitFor();
  await coach.getByRole("button", { name: "Pause" }).click();
  await assertRoomShowsTheBoard(room, site);
  await coach.getByLabel("Go to").fill("4:10");
  await coach.getByRole("button", { name: "Go", exact: true }).click();
  await stage("Frozen");
  await shows(coach, "#stage", "frozen");
  await enter(coach, "Owls", "B", "Accepted");
  await cellBecomes(room, "Owls", "B", "pending");
  await assertRoomShowsTheBoard(room, site);
  await checkLooks(room, "room-frozen");
  await checkLooks(coach, "coach-frozen");

  await coach.getByLabel("Speed").selectOption("1000");
  await coach.getByRole("button", { name: "Resume" }).click();
  await stage("Time is up");
  await coach.getByRole("button", { name: "Skip to our next" }).click();
  await coach.getByText(/Next: .Owls., problem B/).waitFor();
  await coach.getByRole("button", { name: "Next", exact: true }).click();
  await cellBecomes(room, "Owls", "B", "solved");
  await coach.keyboard.press("ArrowLeft");
  await cellBecomes(room, "Owls", "B", "pending");
  for (let step = 0; step < 4; step++) await coach.keyboard.press("ArrowRight");
  await cellBecomes(room, "Owls", "B", "solved");
  await assertRoomShowsTheBoard(room, site);
  await coach.getByRole("button", { name: "Show all" }).click();
  await stage("Final standings");
  await assertRoomShowsTheBoard(room, site);
  await coach.getByRole("link", { name: "Save to send" }).first().waitFor();
  await checkLooks(coach, "coach-final");

  await leaveBy(room.locator("#debriefs").getByRole("link", { name: "Owls" }));
  assert.match(await room.locator("h1").innerText(), /Owls/);
  assert.ok(requested.every((text) => !text.includes(site.coach.split("#")[1])), "the key is in no address or referrer");
});

test("a coach uploads a file for another practice, and changes its settings", async (t) => {
  const board = scoreboard(t, 5);
  const site = await startPractice(t, [board, "--team", "Owls", ...newDatabase(t)]);
  const page = await openPage(t, browser, site);
  await page.goto(site.coach);
  await page.locator("#desk").waitFor();
  await follow(page, "New contest");
  await page.getByLabel("The scoreboard or feed", { exact: true }).setInputFiles(board);
  await page.getByRole("button", { name: "Create" }).click();
  await page.getByText("Nobody takes part").waitFor();
  await page.getByLabel("Teams, one on each line").fill("Larks\nWrens");
  await page.getByRole("button", { name: "Create" }).click();
  await page.waitForURL(/contests\/2\/coach#2\./);
  assert.equal(await page.locator("h1").innerText(), "Old Final");

  page.once("dialog", (notBegun) => notBegun.accept());
  await enter(page, "Larks", "A", "Accepted");
  await page.getByText("Settings").click();
  await page.getByLabel("Team", { exact: true }).first().fill("Swifts");
  await page.getByLabel("Freeze").fill("0:30");
  await checkLooks(page, "coach-settings");
  await page.getByRole("button", { name: "Save" }).click();
  await page.locator("#runs", { hasText: "Swifts" }).waitFor();
  assert.equal((await (await fetch(`${site.url}/api/v1/contests/2`)).json()).freeze, "0:30:00");

  await page.evaluate(() => localStorage.clear());
  await page.goto("/contests/1/coach");
  await page.getByLabel("The coach's link").fill(TOKEN);
  await page.keyboard.press("Enter");
  await page.waitForURL(site.coach);
  await page.locator("#desk").waitFor();
});

test("a virtual contest is made with picked problems, and counts a submission", async (t) => {
  const site = await startSite(t, newDatabase(t));
  await site.submit({ id: 1, user: "ann", problem: "100" }, { id: 2, user: "bo", problem: "101" });
  const page = await openPage(t, browser, site, PHONE);
  await page.goto("/contests/new");
  await page.getByLabel("Only each other").check();
  await page.getByLabel("Users of this site").fill("ann");
  await page.getByRole("button", { name: "Pick" }).click();
  await page.getByText("Only 1 untried").waitFor();
  await page.getByLabel("The site's token").fill(TOKEN);
  await checkLooks(page, "new-contest");
  await page.getByRole("button", { name: "Create" }).click();
  await page.getByRole("button", { name: "Start" }).click();
  await page.getByRole("button", { name: "Pause" }).waitFor();

  await page.goto("/contests");
  await checkLooks(page, "contests");
  await page.getByRole("link", { name: "Practice" }).click();
  await page.getByRole("link", { name: "101" }).waitFor();
  await site.submit({ id: 3, user: "ann", problem: "101", time: Math.ceil(Date.now() / 1000) });
  await page.locator('.board-list [data-kind="first"]').waitFor();
});

test("a board that reads in two ways is settled in the form", async (t) => {
  const site = await startSite(t, newDatabase(t));
  const page = await openPage(t, browser, site, PHONE);
  await page.goto(`/contests/new#${TOKEN}`);
  await page.getByLabel("The scoreboard or feed").setInputFiles("tests/fixtures/dialects/refused-two-readings.csv");
  await page.getByLabel("Teams, one on each line").fill("Owls");
  await page.getByRole("button", { name: "Create" }).click();
  await page.getByRole("alert").getByText("with Cells set to m:ss").waitFor();
  await page.getByLabel("Cells:").fill("m:ss");
  await checkLooks(page, "new-contest-reading");
  await page.getByLabel("Results:").setInputFiles("tests/fixtures/dialects/refused-two-readings.csv");
  await page.getByRole("button", { name: "Create" }).click();
  await page.getByText("The final board settled 0 pending runs").waitFor();
});

test("two pages are uploaded as one board, and the room ends at its official result", async (t) => {
  const site = await startSite(t, newDatabase(t));
  const [header, ...rows] = readFileSync("tests/fixtures/ranklists/jury-rulings.csv", "utf8").split("\n");
  const pages = [rows.slice(0, 4), rows.slice(3)].map((part, at) => (
    { name: `page ${at + 1}.csv`, mimeType: "text/csv", buffer: Buffer.from([header, ...part].join("\n")) }));
  const page = await openPage(t, browser, site, PROJECTOR);
  await page.goto(`/contests/new#${TOKEN}`);
  await page.getByLabel("The scoreboard or feed").setInputFiles(pages);
  await page.getByLabel("Teams, one on each line").fill("Us");
  await page.getByLabel("Freeze before the end").fill("0");
  await page.getByRole("button", { name: "Create" }).click();
  await page.getByText("counted for nothing").waitFor();

  await page.goto("/contests/1");
  for (const [at, order] of [["4:59", "Owls,Larks,Wrens,Jays,Doves,Terns,Us,Crows"], ["5:00", "Owls,Larks,Jays,Wrens,Doves,Terns,Us,Crows"]]) {
    await setClock(site, { at, running: false });
    await assertRoomShowsTheBoard(page, site);
    assert.equal(`${await page.locator(".board-list .board-name").allTextContents()}`, order);
  }
  await checkLooks(page, "room-rulings");
});
