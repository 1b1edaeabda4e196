// Starts the server and a browser for the tests. UPSOLVE and CHROMIUM name other binaries.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const BINARY = process.env.UPSOLVE ?? "target/debug/upsolve";
export const TOKEN = "token-for-the-browser-tests";

export function launchBrowser() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

export function newFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "upsolve-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export const newDatabase = (t) => ["--db", join(newFolder(t), "site.db")];

export async function startSite(args, port, command = "serve") {
  port ??= await freePort();
  const url = `http://127.0.0.1:${port}`;
  const server = spawn(BINARY, [command, ...args, "--listen", `127.0.0.1:${port}`], {
    env: { ...process.env, UPSOLVE_TOKEN: TOKEN },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const printed = once(server.stdout, "data");
  const ended = once(server, "exit");
  while (!(await fetch(`${url}/healthz`).then((reply) => reply.ok, () => false))) {
    if (server.exitCode !== null) throw new Error("the server did not start");
    await sleep(50);
  }
  return {
    url,
    port,
    printed: `${await printed}`,
    async submit(...submissions) {
      const body = submissions.map((given) => ({ time: 1_700_000_000 + given.id, problem: "100", verdict: "AC", ...given }));
      const headers = { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json" };
      const reply = await fetch(`${url}/api/v1/submissions`, { method: "POST", headers, body: JSON.stringify(body) });
      if (!reply.ok) throw new Error(await reply.text());
    },
    async stop() {
      server.kill();
      await ended;
    },
  };
}
