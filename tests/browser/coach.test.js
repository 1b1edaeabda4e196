// The coach's page and the form, when they are stale, pressed twice or slipped on.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { checkLooks, chooseAndChange, openPage, press, shows } from "./page.js";
import { PHONE, enter, scoreboard, setClock, startPractice } from "./practice.js";
import { IS_FIREFOX, TOKEN, launchBrowser, newDatabase, startSite } from "./site.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function api(site, path, body) {
  const options = { method: body ? "POST" : "GET", headers: { Authorization: `Bearer ${TOKEN}` }, body: JSON.stringify(body) };
  return (await fetch(`${site.url}/api/v1/contests${path}`, options)).json();
}

// Does something that must ask first, and returns the question.
async function answering(page, isAccepted, action) {
  const asked = page.waitForEvent("dialog").then(async (dialog) => {
    await (isAccepted ? dialog.accept() : dialog.dismiss());
    return dialog.message();
  });
  return (await Promise.all([asked, action()]))[0];
}

async function openCoach(t, ...teams) {
  const site = await startPractice(t, [scoreboard(t, 12), "--team", ...teams, ...newDatabase(t)]);
  const page = await openPage(t, browser, site, PHONE);
  await page.goto(site.coach);
  await page.locator("#desk").waitFor();
  return { site, page };
}

test("saving the settings undoes nothing that another device did", async (t) => {
  const { site, page } = await openCoach(t, "Owls", "Larks");
  await page.getByText("Settings").click();
  await page.getByLabel("Members").first().fill("ann, bo");
  await page.getByRole("button", { name: "Remove" }).last().click();
  await api(site, "/1", { title: "Week 3", add: ["Late"], problems: { B: "101" } });
  await shows(page, "#teams", "Late");
  await page.getByLabel("Freeze").fill("1");
  await press(page, "Save");
  await page.getByText("in hours or in minutes").waitFor();
  await page.getByLabel("Freeze").fill("0:30");
  await press(page, "Save");
  await page.locator("#settings form").waitFor({ state: "hidden" });
  const { contest, teams, problems } = await api(site, "/1/desk");
  assert.deepEqual([contest.title, contest.freeze, problems[1].code], ["Week 3", "0:30:00", "101"]);
  assert.deepEqual(teams.map(({ name, members }) => [name, ...members]), [["Owls", "ann", "bo"], ["Late"]]);

  await page.getByText("Settings").click();
  await page.getByLabel("Title").fill("Mine");
  await api(site, "/1", { title: "Theirs" });
  await press(page, "Save");
  await page.getByText('the title is "Theirs" now').waitFor();
  assert.equal(await page.getByLabel("Title").inputValue(), "Mine");
  await checkLooks(page, "coach-conflict");
});

test("what is typed the moment the settings open is kept", async (t) => {
  const { page } = await openCoach(t, "Owls");
  await page.locator("#settings").evaluate(async (settings) => {
    const toggled = new Promise((resolve) => settings.addEventListener("toggle", resolve));
    settings.querySelector("summary").click();
    await Promise.resolve();
    settings.querySelector("[name=title]").value = "Quick";
    await toggled;
  });
  assert.equal(await page.getByLabel("Title").inputValue(), "Quick");
});

test("on a slow network, a verdict settles the run that was entered just before it", async (t) => {
  const { site, page } = await openCoach(t, "Owls");
  await setClock(site, { at: "1:00" });
  await shows(page, "#clock", "1:00:00");
  await page.route("**/desk", (route) => sleep(1500).then(() => route.continue()));
  await enter(page, "Owls", "A", "Not judged yet");
  await enter(page, "Owls", "A", "Wrong answer");
  assert.deepEqual((await api(site, "/1/desk")).runs.map((run) => run.verdict), ["WA"]);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("a stale Undo leaves a run alone", async (t) => {
  const { site, page } = await openCoach(t, "Owls");
  await press(page, "Start");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await enter(page, "Owls", "A", "Wrong answer");
  await api(site, "/1/runs/1", { verdict: "AC" });
  await page.locator("#toast").getByRole("button", { name: "Undo" }).click();
  await page.getByText("has been changed to AC").waitFor();
  assert.deepEqual((await api(site, "/1/desk")).runs.map((run) => run.verdict), ["AC"]);
});

test("a reveal is not lost without a warning, and ends in a lock", async (t) => {
  const { site, page } = await openCoach(t, "Owls");
  await setClock(site, { at: "5:00" });
  await press(page, "Next");
  await page.locator("[data-step=back]:enabled").waitFor();
  assert.ok(await page.getByRole("button", { name: "Skip to our next" }).isDisabled());
  assert.match(await answering(page, false, () => press(page, "Hide again")), /Hide every result/);
  assert.match(await answering(page, false, () => page.locator("#slider").press("ArrowLeft")), /reveal will start again/);
  assert.equal((await api(site, "/1/desk")).reveal.shown, 1);

  await answering(page, true, () => press(page, "Show all"));
  await page.getByText("The results are locked.").waitFor();
  await setClock(site, { at: "2:00" });
  await page.getByText("You are looking back").waitFor();
  assert.ok(await page.getByRole("button", { name: "Owls, A" }).isDisabled());
  await checkLooks(page, "coach-locked");
  assert.match(await answering(page, true, () => press(page, "Reopen")), /again at 2:00:00/);
  await page.locator("#lock").waitFor({ state: "hidden" });
  await enter(page, "Owls", "A", "Accepted");
});

test("the list of contests leads back to the coach's page, until the device forgets it", async (t) => {
  const { site, page } = await openCoach(t, "Owls");
  assert.equal(await page.getByRole("link", { name: "Open the room's page" }).evaluate((link) => link.href), site.room);
  await page.goto("/contests");
  await checkLooks(page, "contests-coach");
  await page.getByRole("link", { name: "Coach's page" }).click();
  await page.getByText("Settings").click();
  await press(page, "Forget the link on this device");
  await page.getByRole("link", { name: "Coach's page" }).click();
  await page.locator("#unlock").waitFor();
});

test("the form questions slips, and makes one contest however often it is pressed", async (t) => {
  const site = await startSite(t, newDatabase(t));
  await site.submit({ id: 1, user: "ann" });
  const [page, board] = [await openPage(t, browser, site, PHONE), scoreboard(t, 5)];
  await page.goto(`/contests/new#${TOKEN}`);
  await page.getByLabel("Only each other").check();
  await press(page, "Pick");
  await page.getByText("Only 1 untried").waitFor();
  const file = page.getByLabel("The scoreboard or feed", { exact: true });
  await chooseAndChange(file, board, `${readFileSync(board)}\n`);
  assert.equal(await page.getByLabel("Codes for").inputValue(), "", "ghosts never saw picked problems");
  assert.ok(await page.locator("#pick").isHidden());

  await page.getByLabel("Teams, one on each line").fill("Owls");
  await page.getByLabel("Duration").fill("2");
  await press(page, "Create");
  await page.getByText("Write 2:00 or 0:02").waitFor();
  await page.getByLabel("Duration").fill("");
  await page.getByLabel("Start, in").fill("2020-01-01T10:00");
  assert.match(await answering(page, false, () => press(page, "Create")), /in the past/);
  await page.getByLabel("Start, in").fill("");
  // Firefox reads what the file holds now.
  if (!IS_FIREFOX) {
    await press(page, "Create");
    await page.getByText("Old Final.csv has been changed").waitFor();
    await checkLooks(page, "new-contest-changed");
    await file.setInputFiles(board);
  }

  // The next page is slow to come, as it is on a busy network.
  await page.route("**/coach", (route) => sleep(700).then(() => route.continue()));
  await page.locator("#plan .primary").evaluate((button) => void setInterval(() => button.click(), 20));
  await page.getByText("5:00 is assumed").waitFor();
  assert.equal((await api(site, "")).length, 1);
});
