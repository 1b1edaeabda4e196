// The site under a path of its host, behind nginx as the manual sets it up.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { assertCopied, checkLooks, follow, openPage, press, shows } from "./page.js";
import { cellBecomes, setClock, startPractice } from "./practice.js";
import { atEnd, eventually, launchBrowser, newDatabase, newFolder } from "./site.js";

const BASE = "/stats";
// Debian's is not on the PATH of an ordinary user.
const NGINX = ["nginx", "/usr/sbin/nginx"].find((name) => !spawnSync(name, ["-v"]).error);

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

// Returns its origin.
async function startNginx(t, site) {
  const location = readFileSync("docs/operator/deploy.md", "utf8").match(/```nginx\n([^`]+)/)[1].replace("http://127.0.0.1:8080", site.url);
  const [folder, probe] = [newFolder(t), createServer().listen(0, "127.0.0.1")];
  await once(probe, "listening");
  const address = `127.0.0.1:${probe.address().port}`;
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`).join(" ");
  writeFileSync(join(folder, "nginx.conf"), `daemon off; master_process off; pid pid; error_log stderr; events {}
    http { access_log off; ${paths} server { listen ${address}; ${location} } }`);
  await once(probe.close(), "close");
  const nginx = spawn(NGINX, ["-p", folder, "-c", "nginx.conf"], { stdio: ["ignore", "ignore", "inherit"] });
  const ended = once(nginx, "exit");
  atEnd(t, () => (nginx.kill("SIGKILL"), ended));
  await eventually(() => fetch(`http://${address}${BASE}/healthz`));
  return `http://${address}`;
}

// This also sees the links that the test does not follow.
async function checkLinks(page) {
  const links = await page.locator("a[href], form[action]").evaluateAll((all) => all.map((it) => new URL(it.href ?? it.action).pathname));
  assert.deepEqual(links.filter((path) => !path.startsWith(`${BASE}/`)), [], page.url());
}

test("everything works behind nginx, under a base path", { skip: !NGINX && "nginx is not installed" }, async (t) => {
  const site = await startPractice(t, ["examples/scoreboard.html", "--packages", "examples/problems", "--team", "Owls", "--base-path", BASE, ...newDatabase(t)]);
  const origin = await startNginx(t, site);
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
