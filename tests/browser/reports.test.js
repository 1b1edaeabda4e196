// The debrief and the replay page, opened as files.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { searchKey } from "../../ui/common/search.js";
import { checkLooks, faultsOf } from "./page.js";
import { BINARY, IS_FIREFOX, eventually, launchBrowser } from "./site.js";

const NAMES = ["</script><img src=x onerror=alert(1)>", "فريق الخوارزميات (3)", "二分探索👩‍💻", "Żubr & Söhne", "w".repeat(90)];

// The jury waived a try of Jays, which puts them third, and disqualified Crows.
const RULINGS = "tests/fixtures/ranklists/jury-rulings.csv";

let browser, folder;
before(async () => ([browser, folder] = [await launchBrowser(), mkdtempSync(join(tmpdir(), "upsolve-"))]));
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

const upsolve = (...args) => execFileSync(BINARY, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 1e8 });

// Writes a five-hour ghost file. Its runs are sent on whole half minutes, so that teams tie.
function contest(teams, problems) {
  let seed = 1;
  const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
  const label = (problem) => String.fromCharCode(65 + problem);
  const runs = Array.from({ length: teams * problems }, () => 30 * random(600)).sort((a, b) => a - b);
  const lines = [
    '@contest "<b>Lakeside</b> 湖畔 Open"\n@contlen 300',
    ...Array.from({ length: problems }, (_, at) => `@p ${label(at)},<i>Problem</i> number ${at + 1},20,0`),
    ...Array.from({ length: teams }, (_, at) => `@t ${at + 1},0,1,"${NAMES[at] ?? `Team ${at}`}"`),
    ...runs.map((second) => {
      const verdict = ["OK", "OK", "WA", "WA", "CE", "??"][random(second < 14400 ? 5 : 6)];
      return `@s ${1 + random(teams)},${label(random(1 + random(problems)))},1,${second},${verdict}`;
    }),
  ];
  const path = join(folder, `${teams}x${problems}.dat`);
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}

// Opens the page that a command writes. Its test fails on any error, message or request.
async function open(t, args, options = {}) {
  const path = join(folder, "page.html");
  upsolve(...args, "-o", path);
  const page = await browser.newPage({ reducedMotion: "reduce", ...options });
  const faults = faultsOf(t, page);
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  if (args[0] === "convert" && options.javaScriptEnabled !== false) await page.locator(".board-list .board-row").first().waitFor();
  return page;
}

const namesIn = (page, pane) => page.locator(`${pane} .board-name`).allTextContents();

const shownRows = (page) =>
  page.locator(".board-list .board-row").evaluateAll((rows) =>
    rows.map((row) => [
      ...["rank", "name", "solved", "penalty"].map((part) => row.querySelector(`.board-${part}`).textContent),
      ...[...row.querySelectorAll(".board-cell")].map((cell) => [cell.dataset.kind, ...[...cell.children].map((it) => it.textContent)]),
    ]),
  );

function expectedRow({ rank, team, solved, penalty, cells }) {
  const expectedCell = ({ minute, attempts, pending, first }) => {
    if (minute !== null) return [first ? "first" : "solved", `${minute}`, `${attempts}`];
    if (pending) return ["pending", "?", attempts ? `${attempts}+${pending}` : `${pending}`];
    return attempts ? ["wrong", "✕", `${attempts}`] : ["", "", ""];
  };
  return [`${rank}`, team, `${solved}`, `${penalty}`, ...cells.map(expectedCell)];
}

const standings = (file, ...args) => JSON.parse(upsolve("standings", file, "--format", "json", ...args));

test("after any seeks, the board is that of `standings --at`", async (t) => {
  for (const file of [contest(40, 7), "examples/scoreboard.html", RULINGS]) {
    const page = await open(t, ["convert", file, "--to", "html"], { viewport: { width: 1280, height: 2200 } });
    for (const second of [18000, 600, 12000, 600, 0, 7859, 7860, 17999, 18000]) {
      await page.locator("#slider").fill(`${second}`);
      const board = standings(file, "--at", await page.locator("#clock").innerText());
      assert.deepEqual(await shownRows(page), board.rows.map(expectedRow), `${file} at ${second}`);
      const solvers = board.problems.map((it) => `${it.solved}`);
      assert.deepEqual(await page.locator(".board-head small").allTextContents(), solvers);
      assert.deepEqual(await page.locator(".solvers").allTextContents(), solvers);
    }
  }
});

test("a replay marks the disqualified, and its chart ends at the official rank", async (t) => {
  const page = await open(t, ["convert", RULINGS, "--to", "html", "--pin", "Jays"]);
  await page.locator("#slider").fill("18000");
  assert.match(await page.locator(".board-list .board-row").last().innerText(), /Crows\s+disqualified/);
  assert.equal(await page.locator("#legend li").textContent(), "Jays3");
  const ticks = (await page.locator(".rank-label").allTextContents()).map(Number);
  assert.deepEqual([ticks, (await page.locator("#rank-lines path").getAttribute("d")).endsWith("H1000V0H1000")], [[3, 4], true]);
  await checkLooks(page, "replay-rulings");
});

test("a team is found, pinned, charted and unpinned", async (t) => {
  const file = contest(40, 7);
  const page = await open(t, ["convert", file, "--to", "html", "--pin", "二分"]);
  await page.getByRole("searchbox").fill("SOHNE");
  assert.deepEqual([await namesIn(page, ".board-strip"), await namesIn(page, ".board-list")], [[NAMES[2]], [NAMES[3]]]);
  await page.keyboard.press("Enter");
  await page.locator(".board-strip").getByText(NAMES[2]).click();
  assert.deepEqual(await namesIn(page, ".board-strip"), [NAMES[3]]);

  // The line ends at the height of the final rank, between the labels of the best and the worst.
  const { rank } = standings(file, "--team", NAMES[3]).rows[0];
  assert.equal(await page.locator("#legend li").textContent(), NAMES[3] + rank);
  const ticks = (await page.locator(".rank-label").allTextContents()).map(Number);
  const [, height] = (await page.locator("#rank-lines path").getAttribute("d")).match(/(\d+)H1000$/);
  assert.equal(Math.round(ticks[0] + ((ticks.at(-1) - ticks[0]) * height) / 1000), rank);
});

test("the pages' search ignores what the command line's does", () => {
  const cases = JSON.parse(readFileSync("tests/fixtures/search-keys.json", "utf8"));
  assert.deepEqual(cases.map(([name]) => [name, searchKey(name)]), cases);
});

test("a search scrolls to its best match, pins it, and says when there is none", async (t) => {
  const page = await open(t, ["convert", contest(2000, 2), "--to", "html"]);
  await page.getByRole("searchbox").fill("TĘAM 7");
  const [list, best] = await Promise.all([".board-list", ".board-list .focus"].map((it) => page.locator(it).boundingBox()));
  assert.ok(best.y >= list.y && best.y + best.height <= list.y + list.height + 1);
  await checkLooks(page, "replay-search");
  await page.keyboard.press("Enter");
  assert.deepEqual(await namesIn(page, ".board-strip"), ["Team 7"]);
  await page.getByRole("searchbox").fill("erfen");
  assert.deepEqual([await page.locator("#found").innerText(), await namesIn(page, ".board-list")], ["No team matches.", []]);
});

test("playing runs from the start to the final board, with the ticker", async (t) => {
  const file = "examples/scoreboard.html";
  const page = await open(t, ["convert", file, "--to", "html"], { reducedMotion: "no-preference" });
  await page.getByRole("button", { name: "Play" }).click();
  await page.getByRole("button", { name: "Pause" }).click();
  assert.ok((await page.locator("#clock").innerText()) < "4:00:00");
  await page.locator("#speed").selectOption("600");
  await page.locator("#slider").fill("17200");
  await page.keyboard.press("Space");
  await page.locator("#clock", { hasText: "5:00:00" }).waitFor();
  assert.equal(await page.locator("#play").innerText(), "Play");
  assert.deepEqual(await shownRows(page), standings(file).rows.map(expectedRow));
  const newest = page.locator("#ticker li:first-child > *");
  await eventually(async () => assert.deepEqual(await newest.allTextContents(), ["Greedy Geese", "solved · rank 5", "C", "4:49:00"]));
});

test("the keyboard reaches the last of 5,000 teams, of which only a screenful is drawn", async (t) => {
  const file = contest(5000, 2);
  const page = await open(t, ["convert", file, "--to", "html"]);
  await page.getByRole("searchbox").focus();
  for (const key of ["Tab", "End", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  assert.deepEqual(await namesIn(page, ".board-strip"), [standings(file).rows.at(-2).team]);
  assert.ok((await page.locator(".board-row").count()) < 30);
});

test("without scripts, the replay page shows the final standings", { skip: IS_FIREFOX && "Playwright cannot turn its scripts off" }, async (t) => {
  const page = await open(t, ["convert", "examples/scoreboard.html", "--to", "html"], { javaScriptEnabled: false });
  assert.deepEqual(await page.locator("tbody tr:first-child td").allInnerTexts(), ["1", "Null Pointers", "4", "509"]);
});

for (const [device, viewport, colorScheme, problems] of [
  ["projector", { width: 1920, height: 1080 }, "light", 26],
  ["phone", { width: 360, height: 740 }, "dark", 12],
]) {
  test(`both pages fit a ${device}, keep names as text, and are accessible in ${colorScheme} colours`, async (t) => {
    const file = contest(11, problems);
    const pins = NAMES.slice(1, 3).flatMap((name) => ["--pin", name]);
    for (const args of [["debrief", file, "--team", NAMES[1]], ["convert", file, "--to", "html", ...pins]]) {
      const page = await open(t, args, { viewport, colorScheme });
      await checkLooks(page, `${device}-${args[0]}`);
      assert.equal(await page.locator("img, i, h1 b").count(), 0);
      assert.ok(await page.getByText(NAMES[0]).count());
    }
  });
}
