// What every page must pass. SCREENSHOTS names a folder for a picture of each.

import assert from "node:assert/strict";
import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { IS_FIREFOX, PATIENCE, atEnd, eventually } from "./site.js";

// Playwright adds this style for a screenshot, and Firefox reports that the page's policy blocked it.
const SCREENSHOT_STYLE = "sha256-YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA=";

// Returns a list of the page's script errors, which must be empty when the test ends and closes it.
export function faultsOf(t, page) {
  const faults = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => error.message.includes(SCREENSHOT_STYLE) || faults.push(error.message));
  atEnd(t, async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  return faults;
}

// A page that fails its test on a script error, a blocked resource or a request to another host.
export async function openPage(t, browser, site, options = {}) {
  const page = await browser.newPage({ baseURL: site.url, ...options });
  const faults = faultsOf(t, page);
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(site.url) || faults.push(request.url()));
  return page;
}

// It fits the screen's width, and is accessible.
export async function checkLooks(page, name) {
  await page.evaluate(async () => {
    // A new size is laid out in the next frame, and text that fades in has too little contrast.
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    await Promise.allSettled(document.getAnimations().map((it) => it.finished));
  });
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
  const boxes = page.locator("html, .scroll:not(.heat)");
  const overflows = await boxes.evaluateAll((all) => all.map((box) => box.scrollWidth - box.clientWidth));
  assert.equal(Math.max(...overflows), 0, `${name} is too wide`);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"] }));
  assert.deepEqual(violations.map((it) => `${it.id}: ${it.nodes[0].html}`), [], name);
}

export async function checkAllLooks(page, name) {
  for (const [device, viewport] of Object.entries({ phone: { width: 360, height: 740 }, laptop: { width: 1366, height: 768 } })) {
    await page.setViewportSize(viewport);
    for (const colorScheme of IS_FIREFOX ? ["light"] : ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      await checkLooks(page, `${name}-${device}-${colorScheme}`);
    }
  }
}

// A click returns before the next page has its styles and scripts.
export const leaveBy = (control) => Promise.all([control.page().waitForEvent("load"), control.click()]);

// Chooses a file, and then saves it with another text.
export async function chooseAndChange(picker, file, text) {
  utimesSync(file, 1e9, 1e9);
  await picker.setInputFiles(file);
  // The browser notes the file's date in the background, and has done so once it has read it.
  await picker.evaluate((input) => input.files[0].text());
  writeFileSync(file, text);
}

export const assertCopied = (page, text) => eventually(async () => assert.equal(await page.evaluate(() => navigator.clipboard.readText()), text));
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const follow = (page, name) => leaveBy(page.getByRole("link", { name, exact: true }).first());
export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
