// The site under a path of its host, behind a proxy.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { pipeline } from "node:stream";
import { after, before, test } from "node:test";
import { assertCopied, checkLooks, follow, openPage, press, shows } from "./page.js";
import { cellBecomes, setClock, startPractice } from "./practice.js";
import { launchBrowser, newDatabase } from "./site.js";

const BASE = "/club/stats";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

// Returns its origin. A request outside the base path fails the test.
async function startProxy(t, port, strips) {
  const strays = [];
  const proxy = createServer((asked, reply) => {
    const { url, method, headers } = asked;
    if (!url.startsWith(`${BASE}/`)) return strays.push(url), reply.writeHead(404).end();
    const onward = request({ host: "127.0.0.1", port, method, headers, path: strips ? url.slice(BASE.length) : url }, (answer) =>
      pipeline(answer, reply.writeHead(answer.statusCode, answer.headers), () => {}));
    asked.pipe(onward.on("error", () => reply.destroy()));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  t.after(() => {
    proxy.close().closeAllConnections();
    assert.deepEqual(strays, []);
  });
  return `http://127.0.0.1:${proxy.address().port}`;
}

// This also sees the links that the test does not follow.
async function checkLinks(page) {
  const links = await page.locator("a[href], form[action]").evaluateAll((all) => all.map((it) => new URL(it.href ?? it.action).pathname));
  assert.deepEqual(links.filter((path) => !path.startsWith(`${BASE}/`)), [], page.url());
}

for (const strips of [true, false]) {
  test(`everything works through a proxy that ${strips ? "strips" : "passes on"} the base path`, { timeout: 240_000 }, async (t) => {
    const site = await startPractice(t, ["examples/scoreboard.html", "--packages", "examples/problems", "--team", "Owls", "--base-path", BASE, ...newDatabase(t)]);
    const origin = await startProxy(t, site.port, strips);
    const url = origin + BASE;
    const printed = site.printed.replaceAll(site.url, origin).match(/http:\S+/g);
    const open = async (address) => {
      const page = await openPage(t, browser, { url }, { viewport: { width: 1366, height: 768 }, reducedMotion: "reduce", permissions: ["clipboard-read", "clipboard-write"] });
      page.on("dialog", (dialog) => dialog.accept());
      await page.goto(address);
      return page;
    };
    const [room, coach, team, season, page] = await Promise.all([...printed, `${url}/?zone=UTC`].map(open));

    await t.test("the site's live rows, links and forms", async () => {
      await page.locator("[data-state=live]").waitFor();
      await site.submit({ id: 1, user: "ann/bo", runtime_ms: 10 });
      await follow(page, "ann/bo");
      await page.waitForURL(`${url}/users/ann%2Fbo?zone=UTC`);
      await page.getByRole("searchbox").fill("100");
      await page.keyboard.press("Enter");
      await page.waitForURL(`${url}/problems/100?zone=UTC`);
      for (const name of ["Problems", "Ranklist", "Contests", "Season", "Compare", "Live"]) {
        await follow(page, name);
        await checkLinks(page);
      }
    });

    await t.test("a practice from its start to the debrief", async () => {
      await press(coach, "Copy the link of Owls");
      await assertCopied(coach, printed[2]);
      await shows(season, "#roster", printed[2]);
      await shows(team, "#now", "Practice");
      await Promise.all([team, season].map(checkLinks));
      await follow(team, "Open Practice");
      await press(coach, "Start");
      await team.getByLabel("Source", { exact: true }).fill(readFileSync("examples/problems/apples/submissions/accepted/gaps.py", "utf8"));
      await team.getByLabel("Language", { exact: true }).selectOption({ label: "Python 3" });
      await press(team, "Submit A");
      await cellBecomes(room, "Owls", "A", "first");
      await team.locator("#problems").getByRole("button", { name: /^B,/ }).click();
      await team.waitForFunction(() => document.querySelector(".statement img")?.naturalWidth);
      await checkLooks(team, "base-path-team");
      await checkLooks(coach, "base-path-coach");
      await setClock(site, { at: "5:00" });
      await press(coach, "Show all");
      await shows(team, "a", "Read your debrief");
      await shows(coach, "a", "Save to send");
      await shows(room, "a", "Replay the contest");
      await Promise.all([room, coach, team].map(checkLinks));
      await page.goto(origin + (await team.getByRole("link", { name: "Read your debrief" }).getAttribute("href")));
      await shows(page, "h1", "Owls");
    });

    await t.test("the season's page makes a contest, and the coach's deletes it", async () => {
      await season.reload();
      await season.getByRole("button", { name: /^Practise/ }).click();
      await season.locator("#asking").getByRole("checkbox", { name: /Owls/ }).check();
      await press(season, "Make the practice");
      await season.waitForURL(`${url}/contests/2/coach#*`);
      await season.locator("summary", { hasText: "Settings" }).click();
      await season.getByRole("button", { name: /^Delete/ }).click();
      await season.waitForURL(`${url}/contests`);
    });
  });
}
