// The pages of a club that solves on several judges.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkAllLooks, follow, leaveBy, openPage } from "./page.js";
import { BINARY, atEnd, eventually, launchBrowser, newDatabase, newFolder, startSite } from "./site.js";

const TAGS = ["math", "graphs", "constructive algorithms"];
const code = (at) => `${100 + at}A`;
const table = (header, count, row) => [header, ...Array.from({ length: count }, (_, at) => row(at)), ""].join("\n");

test("a club filters by tag, sees its weak topics and ranks its groups", async (t) => {
  const [database, log] = [newDatabase(t), join(newFolder(t), "campus.csv")];
  const upsolve = (args, input) => execFileSync(BINARY, [...args, ...database], { input, stdio: "pipe" });
  const problem = (at) => `${code(at)},Task ${at},${800 + 400 * Math.floor(at / 30)},${TAGS[at % 3]},${9000 - 90 * at}`;
  upsolve(["import", "--source", "codeforces"], table("problem,title,rating,tags,solvers", 90, problem));
  const solve = (at) => `${at + 1},${1_772_359_200 + at},ann,${code(30 + 3 * at)},AC`;
  upsolve(["import", "--source", "codeforces"], table("id,time,user,problem,verdict", 9, solve));
  upsolve(["import"], "user,display name,groups\nann,Ann Kay,juniors\nbo,Bo Ek,juniors;coaches\ncy,,coaches\n");
  writeFileSync(log, "id,time,user,problem,verdict\n1,1772359300,bo,1001,AC\n2,soon,bo,1002,AC\n");
  upsolve(["source", "follow", log, "--source", "campus"]);
  const [site, browser] = [await startSite(t, database), await launchBrowser()];
  atEnd(t, () => browser.close());
  const page = await openPage(t, browser, site);

  await eventually(async () => {
    await page.goto("/");
    assert.match(await page.locator("#sources").innerText(), /1 failing/);
  });
  await checkAllLooks(page, "sources-home");
  await page.goto("/ranklist");
  await leaveBy(page.getByRole("link", { name: "juniors" }));
  assert.deepEqual(await page.locator("tbody a").allInnerTexts(), ["Ann Kay", "Bo Ek"]);
  await checkAllLooks(page, "sources-group");
  await follow(page, "Ann Kay");
  await checkAllLooks(page, "sources-user");
  await leaveBy(page.getByRole("row", { name: "graphs · weak" }).getByRole("link"));
  assert.match(await page.locator(".reason").first().innerText(), /rated 1200.*few on graphs/);
  await checkAllLooks(page, "sources-next");
  await page.goto("/problems?user=ann");
  await page.getByLabel("Tag").selectOption("math");
  await page.getByLabel("Rating from").fill("1600");
  await page.getByRole("button", { name: "Show" }).click();
  await page.waitForURL(/min_rating=1600/);
  assert.equal(await page.locator("tbody tr").count(), 10);
  await checkAllLooks(page, "sources-problems");
  await leaveBy(page.locator("tbody a").first());
  await page.getByText("Tags, which").click();
  await checkAllLooks(page, "sources-problem");
});
