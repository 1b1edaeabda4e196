// A team's own list of its contests and results.

import { BASE } from "./base-path.js";
import { about } from "./club.js";
import { Refusal, dateText, find, keepKeyInAddress, make, poll, rebuild, request, say } from "./practice.js";

/**
 * @typedef {{date: string, rank: number, field: number, solved: number, penalty: number, has_runs: boolean, upsolved?: string[]}} Score
 * @typedef {{id: string, title: string, page: string, progress: string, is_over: boolean, result?: Score}} Contest
 * @typedef {{name: string, members: string[], contests: Contest[], results: (Score & {id: string, contest: string})[]}} Home
 */

/** @param {Score} score */
const scoreText = ({ date, rank, field, solved, penalty, has_runs, upsolved = [] }) =>
  [has_runs ? `Place ${rank} of ${field + 1} · ${solved} solved · penalty ${penalty}` : "No runs", upsolved.length && `upsolved ${upsolved.join(", ")}`, dateText(date)].filter(Boolean).join(" · ");

/** @param {string} title @param {string} text @param {Contest} [contest] */
function item(title, text, contest) {
  const className = contest?.is_over ? "button" : "button primary large";
  return make("li", {}, about(title, text), contest ? make("a", { className, href: contest.page, ariaLabel: `Open ${title}` }, "Open") : "");
}

/** @param {Home} home */
function show({ name, members, contests, results }) {
  document.title = `${name} · upsolve`;
  say(find("#name"), name);
  say(find("#members"), members.map((member) => `\u2068${member}\u2069`).join(", "));
  const query = new URLSearchParams({ team: name });
  find("#strength", HTMLAnchorElement).href = `${BASE}/season?${query}`;
  find("#upsolving", HTMLAnchorElement).href = `${BASE}/season/upsolving?${query}`;
  const now = contests.filter(({ is_over }) => !is_over);
  const nothing = make("li", { className: "quiet" }, "No contest is waiting for you.");
  rebuild("#now ul", now, () => (now.length ? now.map((it) => item(it.title, `${it.id.replace("contest-", "Contest ")} · ${it.progress}`, it)) : [nothing]));
  const unlisted = contests.filter(({ id, is_over }) => is_over && !results.some((result) => result.id === id));
  find("#past").hidden = !unlisted.length && !results.length;
  rebuild("#past ul", [unlisted, results], () => [
    ...unlisted.filter((it) => it.result).map((it) => item(it.title, `${it.result && scoreText(it.result)} · other teams are still to come`, it)),
    ...results.map((result) => item(result.contest, scoreText(result), contests.find(({ id }) => id === result.id))),
    ...unlisted.filter((it) => !it.result).map((it) => item(it.title, "No result to show", it)),
  ]);
}

addEventListener("hashchange", () => location.reload());
keepKeyInAddress();
poll(async () => {
  const home = await request("GET", "/team", location.hash.slice(1)).catch((error) => error);
  const isRefused = home instanceof Refusal;
  find("#trouble").hidden = !isRefused;
  if (!isRefused || home.status) find("#desk").hidden = isRefused;
  if (isRefused) say(find("#trouble"), home.message);
  else show(home);
  return 10_000;
});
