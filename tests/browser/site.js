// Starts the server and a browser for the tests. BROWSER=firefox chooses Firefox, and UPSOLVE, CHROMIUM
// and FIREFOX name other binaries.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

export const BINARY = process.env.UPSOLVE ?? "target/debug/upsolve";
export const TOKEN = "token-for-the-browser-tests";
// How long a test waits for anything. A busy machine may have programs to compile first.
export const PATIENCE = 120_000;

export const IS_FIREFOX = process.env.BROWSER === "firefox";
const FIREFOX_PREFS = {
  // It then reaches none of its own services.
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  // These stand for options of a page that Playwright cannot give a stock Firefox.
  "dom.events.testing.asyncClipboard": true,
  "ui.prefersReducedMotion": 1,
};

export function launchBrowser() {
  const name = IS_FIREFOX ? "firefox" : "chromium";
  const executablePath = process.env[name.toUpperCase()] ?? execFileSync("which", [name], { encoding: "utf8" }).trim();
  return IS_FIREFOX ? firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs: FIREFOX_PREFS }) : chromium.launch({ executablePath });
}

// Tries a check until it passes.
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

const endings = new WeakMap();
// Unlike `t.after`, it goes on after a failure, and the last comes first: a page, its server, its folder.
export function atEnd(t, step) {
  const earlier = endings.get(t);
  if (!earlier) t.after(() => endings.get(t)());
  endings.set(t, () => Promise.resolve().then(step).finally(earlier));
}

export function newFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "upsolve-"));
  atEnd(t, () => rmSync(folder, { recursive: true }));
  return folder;
}

export const newDatabase = (t) => ["--db", join(newFolder(t), "site.db")];

export async function startSite(t, args, port = 0, command = "serve") {
  const server = spawn(BINARY, [command, ...args, "--listen", `127.0.0.1:${port}`], { env: { ...process.env, UPSOLVE_TOKEN: TOKEN } });
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  const ended = once(server, "close");
  const stop = () => (server.kill(), ended);
  if (t) atEnd(t, stop);
  // It prints its links once it is ready.
  const printed = `${await Promise.race([once(server.stdout, "data"), ended.then(() => assert.fail(log))])}`;
  const url = printed.match(/http:\/\/[\d.:]+/)[0];
  return {
    url,
    port: new URL(url).port,
    printed,
    stop,
    async submit(...submissions) {
      const body = submissions.map((given) => ({ time: 1_700_000_000 + given.id, problem: "100", verdict: "AC", ...given }));
      const headers = { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json" };
      const reply = await fetch(`${url}/api/v1/submissions`, { method: "POST", headers, body: JSON.stringify(body) });
      if (!reply.ok) throw new Error(await reply.text());
    },
  };
}
