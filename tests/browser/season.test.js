// The season's pages, and a practice in which two teams have different clocks.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { checkAllLooks, follow, openPage, press, shows } from "./page.js";
import { scoreboard, setClock, startPractice } from "./practice.js";
import { TOKEN, launchBrowser, newDatabase, startSite } from "./site.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function open(t, site, address) {
  const page = await openPage(t, browser, site, { viewport: { width: 1366, height: 768 }, reducedMotion: "reduce" });
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(address);
  return page;
}

test("two teams play on different clocks, with no coach", async (t) => {
  const site = await startPractice(t, ["examples/scoreboard.html", "--packages", "examples/problems", "--team", "Owls", "Larks", "--until", "2099-01-01", ...newDatabase(t)]);
  const [owls, larks] = await Promise.all(site.printed.match(/http:\S+\/team#\S+/g).map((link) => open(t, site, link)));
  const room = await open(t, site, site.room);
  const seek = (team, at) => setClock(site, { team, at, running: false });
  const rowOf = (page, team) => page.locator(".board-list .board-row", { hasText: team });
  await shows(owls, "#now", "Open for");
  await checkAllLooks(owls, "season-home-open");
  for (const team of [owls, larks]) await follow(team, "Open Practice");
  await shows(larks, "#waiting", "Start when you are ready");
  await checkAllLooks(larks, "season-before-the-start");

  await press(owls, "Start our clock");
  await shows(owls, "#stage", "Running");
  await seek("Owls", "0:30");
  await owls.getByLabel("Source", { exact: true }).fill(readFileSync("examples/problems/apples/submissions/accepted/gaps.py", "utf8"));
  await owls.getByLabel("Language", { exact: true }).selectOption({ label: "Python 3" });
  await press(owls, "Submit A");
  await shows(owls, "#runs", "Accepted");
  await seek("Owls", "5:00");
  await shows(owls, "#notices", "Your time is up");
  const debrief = await owls.getByRole("link", { name: "Read your debrief" }).getAttribute("href");
  assert.equal((await fetch(site.url + debrief)).status, 200);
  assert.equal(await rowOf(owls, "Larks").count(), 0, "a later team is not on its board");
  await checkAllLooks(owls, "season-time-is-up");
  assert.ok(await larks.locator("#work").isHidden(), "the others have learnt nothing");
  await shows(room, "#remark", "each team has its own clock");

  await press(larks, "Start our clock");
  await shows(larks, "#stage", "Running");
  await seek("Larks", "0:29");
  await shows(larks, "#clock", "4:31:00");
  assert.equal(await rowOf(larks, "Owls").locator(".board-solved").textContent(), "0");
  await seek("Larks", "0:30");
  await rowOf(larks, "Owls").locator(".board-solved", { hasText: "1" }).waitFor();
  await shows(owls, "#clock", "0:00:00");

  const coach = await open(t, site, site.coach);
  await shows(coach, "#own-clocks li", /Larks0:30:00paused/);
  await press(coach, "Larks, B");
  await press(coach, "Wrong answer");
  await shows(coach, "#toast", "WA on B at 0:30");
  await checkAllLooks(coach, "season-coach-of-own-clocks");
  await press(coach, "Resume: Larks");
  await shows(larks, "#stage", "Running");

  await seek("Larks", "5:00");
  await shows(room, "#stage", "Final standings");
  await follow(owls, "All our contests");
  await shows(owls, "#past", "1 solved · penalty 30");
  await checkAllLooks(owls, "season-home-results");
});

test("a coach runs the demo's club from the season's pages", async (t) => {
  const site = await startSite(t, ["--demo"]);
  const page = await open(t, site, "/");

  await t.test("anyone reads the results, and nobody else the library", async () => {
    await follow(page, "Season");
    await shows(page, "h2", "Forecast for");
    await checkAllLooks(page, "season-results");
    await follow(page, "Larks");
    await checkAllLooks(page, "season-one-team");
    await page.goto("/season/upsolving");
    assert.equal(await page.locator("#grid button").count(), 0);
    await follow(page, "Roster and library");
    await page.getByLabel("This page is the coach's").fill(TOKEN);
    await press(page, "Open");
    await shows(page, "#library", "Fresh for every team");
    assert.ok(!JSON.stringify(await page.evaluate(() => ({ ...localStorage }))).includes(TOKEN));
    await checkAllLooks(page, "season-roster");
  });

  await t.test("a team is added, renamed and given a new link", async () => {
    await page.getByLabel("A new team").fill("<b>Rooks");
    await page.getByLabel("Its members").fill("ada, zoe");
    await press(page, "Add the team");
    await press(page, "Edit: <b>Rooks");
    await page.getByLabel("Name.").fill("Rooks");
    await press(page, "Save");
    const link = page.locator("#roster li", { hasText: /^Rooks/ }).getByRole("link");
    const old = await link.getAttribute("href");
    await press(page, "New link: Rooks");
    await shows(page, "#said", "has a new link");
    await shows(await open(t, site, old), "#trouble", "have been replaced");
  });

  await t.test("a contest that was entered elsewhere is added, and a problem ticked", async () => {
    await page.getByLabel("A scoreboard or feed").setInputFiles(scoreboard(t, 30));
    await press(page, "We entered this contest");
    await page.getByLabel("Rooks", { exact: true }).fill("ghost 2");
    await press(page, "Save");
    await shows(page, "#asking", "Several rows match");
    await checkAllLooks(page, "season-our-rows");
    await page.getByLabel("Rooks", { exact: true }).fill("ghost 25");
    await press(page, "Save");
    await shows(page, "#said", "was Ghost 25");
    await follow(page, "Upsolving");
    const tick = page.getByRole("button", { name: "Rooks, F: solved later" });
    await tick.click();
    await tick.and(page.locator("[aria-pressed=true]")).waitFor();
    await checkAllLooks(page, "season-upsolving");
  });

  await t.test("the next practice starts in two clicks, without those who have seen it", async () => {
    await follow(page, "Roster and library");
    await press(page, "Practise: Old Final");
    await shows(page, "#asking", '"ada" of "Owls" had it in another team');
    await checkAllLooks(page, "season-practise");
    await press(page, "Make the practice");
    await shows(page, "#teams", "Wrens");
    assert.deepEqual(await page.locator("#teams h3 bdi").allTextContents(), ["Herons", "Larks", "Puffins", "Wrens"]);
  });
});
