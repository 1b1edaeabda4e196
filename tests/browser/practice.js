// What the tests of a practice's pages share.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { TOKEN, eventually, newFolder, startSite } from "./site.js";

export const PROJECTOR = { viewport: { width: 1920, height: 1080 }, colorScheme: "dark" };
export const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: "light" };

// A final board of invented teams, in which better teams solve more and sooner.
export function scoreboard(t, teams, problems = 6) {
  const labels = Array.from({ length: problems }, (_, problem) => String.fromCharCode(65 + problem));
  const rows = Array.from({ length: teams }, (_, team) => {
    const cells = labels.map((_, problem) => ({
      minute: Math.round(8 + (problem * 228) / problems + (team * 190) / teams + ((team * 7 + problem * 13) % 23)),
      tries: 1 + (((team + problem) * 5) % 3),
    }));
    const solved = cells.filter(({ minute }) => minute < 300);
    const penalty = solved.reduce((sum, { minute, tries }) => sum + minute + 20 * (tries - 1), 0);
    const texts = cells.map(({ minute, tries }) => (minute < 300 ? `${tries}/${minute}` : tries > 2 ? "2/--" : ""));
    return [["二分探索", "Łódź 🚣", "فريق البحث"][team] ?? `Ghost ${team}`, ...texts, solved.length, penalty].join(",");
  });
  const path = join(newFolder(t), "Old Final.csv");
  writeFileSync(path, [`Team,${labels},Solved,Penalty`, ...rows].join("\n"));
  return path;
}

export async function startPractice(t, args, port) {
  const site = await startSite(t, args, port, "practice");
  const [room, coach] = site.printed.match(/http:\S+/g);
  return { ...site, room, coach };
}

export const setClock = (site, clock) =>
  fetch(`${site.url}/api/v1/contests/1/clock`, { method: "POST", headers: { Authorization: `Bearer ${TOKEN}` }, body: JSON.stringify(clock) });

// The rows that the room has drawn are those of the API, in the same places.
export const assertRoomShowsTheBoard = (room, site) =>
  eventually(async () => {
    const { rows } = await (await fetch(`${site.url}/api/v1/contests/1/board`)).json();
    const drawn = await room.locator(".board-list .board-row").evaluateAll((all) =>
      all.map((row) => [".board-rank", ".board-name", ".board-solved", ".board-penalty"].map((it) => row.querySelector(it).textContent)));
    const first = Math.max(0, rows.findIndex((row) => row.team === drawn[0]?.[1]));
    const expected = rows.slice(first, first + Math.max(drawn.length, 5)).map((row) => [row.rank, row.team, row.solved, row.penalty].map(String));
    assert.deepEqual(drawn, expected);
  });

const ourCell = (room, team, problem) => room.locator(".board-strip .board-row", { hasText: team }).locator(`[data-label="${problem}"]`);
export const cellBecomes = (room, team, problem, kind) => ourCell(room, team, problem).and(room.locator(`[data-kind${kind ? "*" : ""}="${kind}"]`)).waitFor();

export async function enter(coach, team, problem, verdict) {
  await coach.getByRole("button", { name: `${team}, ${problem}` }).click();
  await coach.getByRole("button", { name: verdict }).click();
  await coach.locator("#verdicts").waitFor({ state: "hidden" });
}
