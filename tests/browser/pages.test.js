// The judge site's pages.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { checkLooks, leaveBy, openPage } from "./page.js";
import { eventually, launchBrowser, newDatabase, startSite } from "./site.js";

let browser, demo;
before(async () => ([browser, demo] = await Promise.all([launchBrowser(), startSite(null, ["--demo"])])));
after(() => Promise.all([browser.close(), demo.stop()]));

const open = (t, site, options) => openPage(t, browser, site, options);

async function addresses(page) {
  const firstLink = async (path, prefix) => {
    await page.goto(path);
    return page.locator(`main a[href^="${prefix}"]`).first().getAttribute("href");
  };
  const user = await firstLink("/ranklist?from=20", "/users/");
  const name = user.split("/").at(-1);
  return {
    home: "/",
    search: "/search?q=an",
    problems: `/problems?sort=solvers&user=${name}`,
    problem: await firstLink(user, "/problems/"),
    user,
    next: `${user}/next`,
    solved: `${user}/solved?sort=gap`,
    submissions: `${user}/submissions`,
    lists: "/lists",
    list: `${await firstLink("/lists", "/lists/")}?user=${name}`,
    ranklist: `/ranklist?user=${name}`,
    compare: `/compare?q=S+-+"${name}"`,
    missing: "/users/an",
  };
}

for (const [device, viewport, colorScheme] of [
  ["desktop", { width: 1280, height: 800 }, "light"],
  ["phone", { width: 360, height: 740 }, "dark"],
]) {
  test(`every page fits a ${device} and is accessible in ${colorScheme} colours`, async (t) => {
    const page = await open(t, demo, { viewport, colorScheme, reducedMotion: "reduce" });
    for (const [name, address] of Object.entries(await addresses(page))) {
      await page.goto(address);
      await checkLooks(page, `${device}-${name}`);
    }
  });
}

test("the keyboard leads from the search to a problem's ranking", async (t) => {
  const page = await open(t, demo);
  await page.goto("/problems");
  const code = await page.locator("tbody a").first().innerText();
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(":focus").innerText(), "Skip to the content");
  for (let presses = 0; presses < 10 && (await page.locator(":focus").getAttribute("name")) !== "q"; presses++) {
    await page.keyboard.press("Tab");
  }
  await page.keyboard.type(code);
  await page.keyboard.press("Enter");
  await page.waitForURL(`/problems/${code}`);
  assert.equal(await page.locator("tbody td").first().innerText(), "1");
});

test("live rows arrive, are rejudged in place, wait while paused, and resume after a restart", async (t) => {
  const database = newDatabase(t);
  let site = await startSite(t, database);
  const page = await open(t, site);
  const row = (id, text) => page.locator(`#live tr[data-id="${id}"]`, { hasText: text });
  const ids = () => page.locator("#live tr").evaluateAll((rows) => rows.map((it) => Number(it.dataset.id)));

  await page.goto("/");
  assert.ok(await page.getByText("upsolve import").isVisible());
  await page.locator('[data-state="live"]').waitFor();
  await site.submit({ id: 5, user: "ann", runtime_ms: 120 }, { id: 2, user: "bo", verdict: "PENDING" });
  await row(2, "In queue").waitFor();
  await site.submit({ id: 2, user: "bo", runtime_ms: 90 });
  await row(2, "0.090").waitFor();
  assert.deepEqual(await ids(), [5, 2]);
  assert.equal(await row(2).locator("td").last().innerText(), "1");

  await page.getByRole("button", { name: "Pause" }).click();
  await site.submit({ id: 6, user: "cy", runtime_ms: 100 });
  assert.deepEqual(await ids(), [5, 2]);
  await page.getByRole("button", { name: "Resume" }).click();
  await row(6, "cy").waitFor();

  await site.stop();
  site = await startSite(t, database, site.port);
  await site.submit({ id: 7, user: "dee", runtime_ms: 1 });
  await row(7, "dee").waitFor();
  assert.deepEqual(await ids(), [7, 6, 5, 2]);
});

/** A site of its own with these submissions, and a page for it. */
async function openNew(t, submissions, options) {
  const site = await startSite(t, newDatabase(t));
  await site.submit(...submissions);
  return [site, await open(t, site, options)];
}

const solvers = (count) => Array.from({ length: count }, (_, index) => ({ id: index + 1, user: `u${index + 1}`, runtime_ms: 101 + index }));

test("the live table equals a fresh page after a faster run and after many rejudges", async (t) => {
  const runs = solvers(80);
  const [site, page] = await openNew(t, runs);
  const fresh = await open(t, site);
  await page.goto("/");
  await page.locator('[data-state="live"]').waitFor();
  const rows = (it) => it.locator("#live tr").allInnerTexts();
  const focused = page.getByRole("link", { name: "u70" });
  for (const change of [
    [{ id: 81, user: "ann", runtime_ms: 1 }],
    [{ id: 82, user: "bo", problem: "200" }, ...runs.toReversed().map((run) => ({ ...run, verdict: "WA" }))],
    [{ id: 83, user: "cy", problem: "200" }],
  ]) {
    await focused.focus();
    await site.submit(...change);
    await page.locator(`#live [data-id="${change[0].id}"]`).waitFor({ timeout: 4000 });
    await fresh.goto("/");
    assert.deepEqual(await rows(page), await rows(fresh));
  }
  assert.equal(await page.evaluate(() => document.activeElement.innerText), "u70");
});

const PHONE = { viewport: { width: 360, height: 640 } };

test("a table around a user opens at their row, with no script", async (t) => {
  const [, page] = await openNew(t, solvers(120), { ...PHONE, javaScriptEnabled: false });
  for (const address of ["/ranklist", "/problems/100"]) {
    await page.goto(address);
    await page.getByLabel("Around").fill("u60");
    await page.getByRole("button", { name: "Show" }).first().click();
    await page.waitForURL(/u60/);
    await eventually(async () => {
      const { y, height } = await page.locator(".own").boundingBox();
      assert.ok(y > 100 && y + height < PHONE.viewport.height - 100, `${address}: ${y}`);
    });
  }
});

test("a long code is shown whole on a phone", async (t) => {
  const runs = ["a", "b"].map((end, index) => ({ id: index + 1, user: "annabel", problem: `code_festival_2017_qualification_${end}`, runtime_ms: 5 }));
  const [, page] = await openNew(t, runs, PHONE);
  for (const address of ["/", "/problems", "/search?q=fest", "/users/annabel", "/users/annabel/solved", "/compare?q=S"]) {
    await page.goto(address);
    const hidden = await page.locator("td bdi").evaluateAll((all) => all.map((it) => it.clientWidth && it.scrollWidth - it.clientWidth));
    assert.equal(Math.max(...hidden), 0, address);
    await checkLooks(page, `long-code${address.replace(/\W/g, "-")}`);
  }
});

test("a search and a filter find a name that is typed without its accents", async (t) => {
  const site = await startSite(t, newDatabase(t));
  await site.submit({ id: 1, user: "ann" }, { id: 2, user: "Michał" });
  const page = await open(t, site);
  for (const address of ["/search?q=CHAL", "/ranklist?group=michal"]) {
    await page.goto(address);
    assert.deepEqual(await page.locator("tbody a").allInnerTexts(), ["Michał"], address);
  }
});

test("a name stays text, live and on its own page", async (t) => {
  const site = await startSite(t, newDatabase(t));
  const page = await open(t, site, { viewport: { width: 360, height: 740 } });
  const names = ['<img src=x onerror="alert(1)">', "a/b?c#d&e%", "..", "فريق (3)", "二分探索👩‍💻", "w".repeat(60)];
  await page.goto("/");
  await site.submit(...names.map((user, index) => ({ id: index + 1, user, problem: user, runtime_ms: 5 })));
  await page.locator("#live tr").nth(names.length - 1).waitFor();
  assert.equal(await page.locator("main img").count(), 0);
  for (const name of names) {
    for (const link of [0, 1]) {
      await page.goto("/");
      await leaveBy(page.getByRole("link", { name, exact: true }).nth(link));
      assert.equal((await page.locator("h1").innerText()).trim(), name);
      assert.equal(await page.locator("html").evaluate((it) => it.scrollWidth - it.clientWidth), 0, name);
    }
  }
});
