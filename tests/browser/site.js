// Starts the server and a browser for the tests. UPSOLVE and CHROMIUM name other binaries.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const BINARY = process.env.UPSOLVE ?? "target/debug/upsolve";
export const TOKEN = "token-for-the-browser-tests";
// How long a test waits for anything. A busy machine may have programs to compile first.
export const PATIENCE = 120_000;

export function launchBrowser() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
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
