// A practice that judges the teams' programs, on a team's page and the coach's.

import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { assertCopied, checkAllLooks, chooseAndChange, follow, openPage, press, shows } from "./page.js";
import { PHONE, setClock, startPractice } from "./practice.js";
import { IS_FIREFOX, launchBrowser, newDatabase, newFolder } from "./site.js";

const LAPTOP = { viewport: { width: 1366, height: 768 } };
const MARKUP = "<img src=x onerror=alert(1)>";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

const solution = (problem, name) => readFileSync(`examples/problems/${problem}/submissions/${name}`, "utf8");
const choose = (page, label) => page.locator("#problems").getByRole("button", { name: new RegExp(`^${label},`) }).click();

async function openPractice(t, packages, ...teams) {
  const site = await startPractice(t, ["examples/scoreboard.html", "--packages", packages, "--team", ...teams, ...newDatabase(t)]);
  const options = { ...LAPTOP, reducedMotion: "reduce", permissions: ["clipboard-read", "clipboard-write"] };
  const [coach, team] = [await openPage(t, browser, site, options), await openPage(t, browser, site, options)];
  const link = site.printed.match(/http:\S+\/team#\S+/)[0];
  coach.on("dialog", (dialog) => dialog.accept());
  await Promise.all([coach.goto(site.coach), team.goto(link)]);
  await follow(team, "Open Practice");
  return { site, coach, team, link };
}

async function paste(team, label, language, source) {
  await choose(team, label);
  await team.getByLabel("Source", { exact: true }).fill(source);
  await team.getByLabel("Language", { exact: true }).selectOption({ label: language });
  await press(team, `Submit ${label}`);
}

// The count is drawn again as the checks go on, which would swallow a click on it.
async function openPackages(coach, count) {
  await shows(coach, "#readiness", count);
  await coach.locator("#packages summary h2").click();
}

// The team has this many runs, and the newest reads so.
const newestRun = (team, count, text) => shows(team, `#runs li:first-child:nth-last-child(${count})`, text);
const openNewest = (page, list) => page.locator(`${list} button`).first().click();

test("the README's practice is played from before the start to upsolving", async (t) => {
  const { site, coach, team, link } = await openPractice(t, "examples/problems", "Owls", "Larks");

  await t.test("before the start, only the coach sees the problems", async () => {
    await team.getByText("Waiting for the coach").waitFor();
    await shows(team, "#languages", "-std=gnu++20");
    assert.doesNotMatch(await team.content(), /Apples/);
    await checkAllLooks(team, "judged-waiting");
    await press(coach, "Copy the link of Owls");
    await assertCopied(coach, link);
    await openPackages(coach, "5 ready");
    await checkAllLooks(coach, "judged-coach-ready");
    await press(coach, "Preview B");
    await shows(coach, "#preview", "elephant");
    await checkAllLooks(coach, "judged-coach-preview");
    await press(coach, "Close");
    await coach.setViewportSize(PHONE.viewport);
    const start = await coach.locator("#run").evaluate((button) => button.getBoundingClientRect().bottom + scrollY);
    assert.ok(start < PHONE.viewport.height, "Start is on a phone's first screen");
    await press(coach, "Start");
  });

  await t.test("statements have their formulas, pictures and samples", async () => {
    await team.locator(".statement math").first().waitFor();
    await press(team, "Copy Sample input 1");
    await assertCopied(team, "4\n7 1 0 4\n");
    await choose(team, "B");
    await team.waitForFunction(() => document.querySelector(".statement img")?.naturalWidth);
    await checkAllLooks(team, "judged-picture");
    await choose(team, "E");
    await shows(team, ".conversation .read", "caught");
    await checkAllLooks(team, "judged-interactive");
    await team.setViewportSize(PHONE.viewport);
    await team.getByRole("link", { name: "Submit" }).click();
    assert.equal(team.url(), link.replace("/team", "/contests/1/team"));
    await team.setViewportSize(LAPTOP.viewport);
  });

  await t.test("a failed run says why, and an accepted one moves the team", async () => {
    await setClock(site, { at: "0:30", running: false });
    await paste(team, "A", "C++", `#error ${MARKUP}\n`);
    await newestRun(team, 1, "Compile error");
    await openNewest(team, "#runs");
    await shows(team, ".listing:has-text('Compiler messages') pre", MARKUP);
    assert.equal(await team.locator("#report img").count(), 0);
    await press(team, "Close");

    await paste(team, "A", "Python 3", solution("apples", "wrong_answer/any_basket.py"));
    await newestRun(team, 2, "Wrong answer");
    await openNewest(team, "#runs");
    await shows(team, "#report", "sample/1");
    assert.deepEqual(await team.locator("#report mark").allTextContents(), ["7\n", "5\n"]);
    await checkAllLooks(team, "judged-difference");
    await press(team, "Close");

    await paste(team, "A", "C++", solution("apples", "accepted/gaps.cpp"));
    await newestRun(team, 3, "Accepted");
    await shows(team, "#rank", "Rank 5 of 8");
    await shows(team, ".board-row.focus", "Owls");
  });

  await t.test("a lost reply, a second press and a reload lose and double nothing", async () => {
    const source = solution("bridges", "wrong_answer/best_of_each.py");
    await team.evaluate(() => {
      const send = fetch;
      window.fetch = (url, options) => (options.method === "POST" ? (window.fetch = send)(url, options).then(() => Promise.reject()) : send(url, options));
      // However slow the machine is, the presses are then close enough to be a double one.
      performance.now = () => 0;
    });
    await paste(team, "B", "Python 3", source);
    await shows(team, "#submit", "does not answer");
    await press(team, "Submit B");
    await team.locator("#submit button:not([aria-disabled])").waitFor();
    await press(team, "Submit B");
    await shows(team, "#submit", "it counts once");
    await team.reload();
    await newestRun(team, 4, "Wrong answer");
    assert.deepEqual([await team.locator("textarea").inputValue(), await team.locator("#submit select").inputValue()], [source, "py"]);
    await openNewest(team, "#runs");
    await shows(team, "#report", "main.py");
    assert.doesNotMatch(await team.locator("#report").textContent(), /secret/);
    await press(team, "Close");
  });

  await t.test("the coach reads the tests, overrules and rejudges", async () => {
    await shows(coach, "#queue", "4 sent, none in the queue");
    await openNewest(coach, "#submissions");
    await shows(coach, ".tests li:last-child", "secret/2-halves");
    await checkAllLooks(coach, "judged-coach-report");
    await coach.getByLabel("Another verdict").selectOption("FREE");
    await press(coach, "Overrule");
    await newestRun(team, 4, /the coach's verdict.*Does not count/);
    await press(coach, "Rejudge");
    await newestRun(team, 4, "Wrong answer");
    await press(coach, "Close");
    await press(coach, "Rejudge A");
    await shows(coach, "#rejudged", "to rejudge: 3");
    assert.equal(await coach.locator("#runs li").count(), 0, "a program is not offered for undoing");
  });

  await t.test("a file that was saved again is not sent stale, and the freeze hides nothing from its team", async () => {
    await setClock(site, { at: "4:30" });
    const file = join(newFolder(t), "level.py");
    writeFileSync(file, "print(0)\n");
    await choose(team, "C");
    await team.getByLabel("File", { exact: true }).check();
    await chooseAndChange(team.getByLabel("Source file"), file, solution("canals", "accepted/bisect_level.py"));
    await press(team, "Submit C");
    // Firefox reads what the file holds now.
    if (!IS_FIREFOX) {
      await shows(team, "#submit", "level.py has been changed");
      await team.getByLabel("Source file").setInputFiles(file);
      await press(team, "Submit C");
    }
    await newestRun(team, 5, "Accepted");
    await team.getByRole("button", { name: "C, Canals, solved" }).waitFor();
    await team.locator(".board-row.focus [data-label=C][data-kind=pending]").waitFor();
    await checkAllLooks(team, "judged-frozen");
    await team.getByLabel("Paste").check();
  });

  await t.test("after the end, runs are upsolving and the debrief opens", async () => {
    await setClock(site, { at: "5:00" });
    await shows(team, "#notices", "opens after the reveal");
    await paste(team, "E", "Python 3", solution("elevators", "accepted/median.py"));
    await newestRun(team, 6, /upsolving.*Accepted/);
    await team.getByRole("button", { name: "E, Elevators, upsolved" }).waitFor();
    await press(coach, "Show all");
    const debrief = await team.getByRole("link", { name: "Read your debrief" }).getAttribute("href");
    await shows(team, ".board-row.focus .board-solved", "2");
    await checkAllLooks(team, "judged-upsolving");
    await checkAllLooks(coach, "judged-coach-over");
    await team.goto(debrief);
    assert.match(await team.title(), /Owls/);
  });
});

test("a broken validator is the coach's to mend, and names stay text", async (t) => {
  const packages = newFolder(t);
  cpSync("examples/problems", packages, { recursive: true });
  const validator = join(packages, "dominoes/output_validator/validate.py");
  const sound = readFileSync(validator);
  writeFileSync(validator, `raise SystemExit("${MARKUP}")\n`);
  rmSync(join(packages, "canals/problem_statement"), { recursive: true });
  const { site, coach, team, link } = await openPractice(t, packages, MARKUP);
  await setClock(site, { running: true });
  await choose(team, "C");
  await shows(team, "#problem", "has no statement");
  await paste(team, "D", "Python 3", `# ${MARKUP}\n${solution("dominoes", "accepted/euler.py")}`);
  await newestRun(team, 1, "Not judged yet");
  await shows(team, "h1", MARKUP);
  await shows(coach, "#judging-trouble", MARKUP);
  await openPackages(coach, "1 broken");
  await checkAllLooks(coach, "judged-coach-broken");

  writeFileSync(validator, sound);
  await press(coach, "Read the packages again and rejudge all");
  await newestRun(team, 1, "Accepted");
  await coach.locator("#judging-trouble p").waitFor({ state: "detached" });
  await shows(coach, "#submissions", /Accepted$/);
  await openNewest(coach, "#submissions");
  await shows(coach, "#report pre", MARKUP);
  for (const page of [coach, team]) assert.equal(await page.locator("img[src=x]").count(), 0);

  await team.goto(link.slice(0, -1));
  await shows(team, "#trouble", "Ask the coach");
});

test("where nothing can be judged, a team has the statements and the reason", async (t) => {
  const { site, team } = await openPractice(t, "examples/problems", "Owls");
  await team.route("**/api/v1/contests/1/team", async (route) => {
    await route.fulfill({ json: { ...(await (await route.fetch()).json()), trouble: "this system has no sandbox" } });
  });
  await setClock(site, { running: true });
  await shows(team, "#notices", "This system has no sandbox.");
  await shows(team, "#problem", "hedgehog");
  assert.ok(await team.locator("#submit").isHidden());
  await team.unrouteAll({ behavior: "ignoreErrors" });
});
