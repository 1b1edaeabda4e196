// A team's page. The clock and the board come from the event stream, and what is the team's own from polling.

import { BASE } from "./base-path.js";
import { Board, clockText } from "./board.js";
import { Clock, Refusal, dateText, find, keepKeyInAddress, make, poll, rebuild, request, say, sentence } from "./practice.js";
import { problemHeading, problemView } from "./problem.js";
import { Standings, boardField, stageText } from "./standings.js";
import { follow } from "./stream.js";
import { Reports, runParts, verdictView } from "./submission.js";
import { keep, recall, setUpSubmit } from "./submit.js";

/**
 * @typedef {{label: string, title: string | null, has_package: boolean, limits: import("./problem.js").Limits | null, solved: boolean, attempts: number}} Problem
 * @typedef {{name: string, version: string | null, extensions: string[], compile: string | null, run: string}} Language
 * @typedef {{contest: import("./coach.js").Contest, team: {name: string, index: number, is_on_the_roster: boolean}, pass: string, has_begun: boolean, is_over: boolean,
 *   trouble: string | null, languages: Language[], problems: Problem[], submissions: import("./submission.js").Submission[],
 *   other_runs: {problem: string, verdict: string, at: string}[]}} State
 */

const [PAUSE, PAUSE_WHILE_JUDGING] = [2000, 200];

const id = `${document.body.dataset.contest}`;
/** What this browser keeps is named after the start of the key, since another team may use it too. */
const scope = `${BASE}contest ${id} of team ${location.hash.slice(1, 5)}`;
/** @param {string} method @param {string} path @param {unknown} [body] */
const ask = (method, path, body) => request(method, `/contests/${id}${path}`, location.hash.slice(1), body);
const [clock, standings, board, reports] = [new Clock(), new Standings(), new Board(find("#board")), new Reports(ask)];
const showSubmit = setUpSubmit((program) => ask("POST", "/submissions", program).finally(refreshNow), scope);

/** @type {State} */
let state;
/** @type {import("./practice.js").Stage | undefined} */
let stage;
/** Our team among the board's teams, and among its rows. */
let [us, place] = [-1, -1];
/** The label of the problem that is open, and what was known of it when it was fetched. */
let [chosen, fetched] = [recall(`problem in ${scope}`), ""];

const pageOf = (/** @type {string} */ path) => `${BASE}/contests/${id}${path}?pass=${state.pass}`;

async function refresh() {
  const next = await ask("GET", "/team").catch((error) => error);
  find("#trouble").hidden = !(next instanceof Refusal);
  if (next instanceof Refusal) {
    const isLocked = next.status === 401 || next.status === 403;
    say(find("#trouble"), isLocked ? "This link is not a team's: it may be cut short, or have been replaced. Ask the coach for yours." : next.message);
    return PAUSE;
  }
  if (!state) follow(`${BASE}/contests/${id}/events?pass=${next.pass}`, { board: showBoard, clock: (it) => clock.set(it), state: () => {} });
  state = next;
  clock.set(state.contest.clock);
  clock.duration = state.contest.duration_ms;
  show();
  return state.submissions.some((run) => run.state === "queued") ? PAUSE_WHILE_JUDGING : PAUSE;
}

function show() {
  const { contest, team, has_begun, languages, problems } = state;
  document.title = `${team.name} · ${contest.title} · upsolve`;
  say(find("#name"), team.name);
  say(find("#title"), contest.title);
  find("#home").hidden = !team.is_on_the_roster;
  find("#home a", HTMLAnchorElement).href = `${BASE}/team${location.hash}`;
  find("#room", HTMLAnchorElement).href = pageOf("");
  for (const part of document.querySelectorAll(".begun")) part.toggleAttribute("hidden", !has_begun);
  find("#rank").hidden = !has_begun;
  find("nav [href='#submit']").hidden = !problems.some((it) => it.has_package);
  if (find("#waiting").hidden !== has_begun) find("#languages", HTMLDetailsElement).open = !has_begun;
  find("#waiting").hidden = has_begun;
  find("#languages").hidden = !languages.length;
  rebuild("#languages dl", languages, () => languages.flatMap(languageView));
  showClock();
  showNotices();
  showRuns();
  const problem = problems.find(({ label }) => label === chosen) ?? problems.at(0);
  if (!problem) return;
  chosen = problem.label;
  const marks = problems.map(markOf);
  rebuild("#problems", [problems, marks], () => problems.map((it, index) => problemButton(it, marks[index])));
  [...find("#problems").children].forEach((button, index) => (button.ariaPressed = `${problems[index] === problem}`));
  showSubmit(state, problem);
  showProblem(problem);
}

function showNotices() {
  const { contest, trouble, is_over, team, problems } = state;
  const canSubmit = !trouble && problems.some((it) => it.has_package);
  const debrief = stage === "final" && us >= 0 && pageOf(`/debrief/our-${team.index + 1}`);
  const notice = (/** @type {(Node | string)[]} */ ...parts) => make("p", { className: "notice" }, ...parts);
  rebuild("#notices", [trouble, is_over, debrief, stage, contest.has_open_window], () => [
    ...(trouble ? [notice(`Nothing can be judged here, so show your programs to the coach. ${sentence(trouble)}`)] : []),
    ...(is_over ? [notice(contest.has_open_window ? "Your time is up. Other teams may still be to come, so tell them nothing. " : "The contest is over. ",
      canSubmit ? "What you submit now is upsolving, and does not change the board. " : "",
      debrief ? make("a", { href: debrief, target: "_blank" }, "Read your debrief") : stage === "final" ? "" : "Your debrief opens after the reveal.")] : []),
  ]);
}

/** @param {Language} language */
const languageView = ({ name, version, extensions, compile, run }) => [
  make("dt", {}, make("b", {}, name), " ", make("span", { className: "quiet small" }, [version, extensions.map((it) => `.${it}`).join(" ")].filter(Boolean).join(" · "))),
  ...[compile, run].flatMap((command) => (command ? make("dd", {}, make("code", {}, command)) : [])),
];

/** Its colour, its mark and the words for it, by the team's own verdicts even in the freeze. @param {Problem} problem */
function markOf({ label, solved, attempts }) {
  const has = (/** @type {string} */ verdict) => state.submissions.some((run) => run.problem === label && run.verdict === verdict);
  if (solved) return ["solved", "✓", "solved"];
  if (has("AC")) return ["solved", "✓ late", "upsolved"];
  if (has("?")) return ["pending", "?", "pending"];
  return attempts ? ["wrong", `✕ ${attempts}`, "tried"] : [];
}

/** @param {Problem} problem @param {string[]} mark */
function problemButton({ label, title }, [kind, mark = "", words]) {
  const name = make("span", {}, label, " ", make("bdi", { className: "wide" }, title ?? ""));
  const button = make("button", { title: title ?? "", ariaLabel: [label, title, words].filter(Boolean).join(", ") }, name, make("small", {}, mark));
  if (kind) button.dataset.kind = kind;
  button.onclick = () => {
    keep(`problem in ${scope}`, (chosen = label));
    show();
  };
  return button;
}

/** @param {Problem} problem */
async function showProblem({ label, title, has_package, limits }) {
  const wanted = JSON.stringify([label, title, has_package, limits]);
  if (fetched === wanted) return;
  fetched = wanted;
  const instead = (/** @type {string} */ text) => rebuild("#problem", [label, text], () => [problemHeading(label, title), make("p", { className: "notice" }, text)]);
  if (!has_package) return instead("This problem is not judged here. The coach has its statement, and enters its verdicts.");
  const problem = await ask("GET", `/problems/${encodeURIComponent(label)}`).catch((error) => error);
  if (fetched !== wanted) return;
  if (!(problem instanceof Refusal)) return rebuild("#problem", problem, () => problemView(problem));
  instead(problem.message);
  fetched = "";
}

function showRuns() {
  const { submissions, other_runs } = state;
  rebuild("#runs ul", [submissions, other_runs], () => [
    ...submissions.map((run) => reports.item(run)).reverse(),
    ...other_runs.map((run) => make("li", { className: "run" }, ...runParts(run, `${run.at} · not judged here`))).reverse(),
  ]);
  // A screen reader speaks this, and would otherwise read the whole list again.
  const latest = submissions.at(-1);
  find("#latest").classList.toggle("skip", Boolean(latest ?? other_runs.length));
  say(find("#latest"), latest ? `Run ${submissions.length}, problem ${latest.problem}: ${verdictView(latest).textContent}` : other_runs.length ? "" : "None yet");
  reports.update(submissions);
}

/** @param {import("./standings.js").Message} message */
function showBoard(message) {
  if (message.field) {
    board.setField(boardField(message.field));
    const own = message.field.own_teams.indexOf(state.team.index);
    [us, place] = [own < 0 ? -1 : message.field.first_own_team + own, -1];
  }
  const { order, ranks, rowOf } = standings.take(message);
  board.draw({ order, rowOf, solvers: message.solvers, animate: !message.field });
  const isSecret = message.stage === "frozen" || message.stage === "revealing";
  say(find("#rank"), ranks[us] ? `Rank ${ranks[us]} of ${order.length}${isSecret ? " (frozen)" : ""} ·` : "");
  say(find("#board-remark"), isSecret ? "The board is frozen, but your runs show their true verdicts." : "");
  // One who has scrolled away is brought back only when the team itself moves.
  if (place !== order.indexOf(us)) board.focus(us);
  place = order.indexOf(us);
  if (message.field || stage !== message.stage) refreshNow();
  stage = message.stage;
}

function showClock() {
  if (!stage) return;
  const countdown = clockText(clock.countdown);
  say(find("#clock"), countdown);
  say(find("#stage"), clock.at < 0 ? "Starts in" : stageText(stage, clock.state.running));
  const { until, duration_ms } = state.contest;
  const isOurs = until && clock.at >= 0;
  find("#start").hidden = !isOurs;
  say(find("#waiting h2"), clock.at < 0 ? `The contest starts in ${countdown}` : isOurs ? "Start when you are ready" : "Waiting for the coach to start");
  const terms = isOurs ? `Start before ${dateText(until)}. You then have ${clockText(duration_ms)}, and the clock does not stop. ` : "";
  say(find("#waiting .quiet"), `${terms}${state.languages.length ? "The problems appear here at the start." : "The problems are not on this page, so get them from the coach."}`);
}

find("#start").onclick = async ({ detail: clicks }) => {
  if (clicks > 1 || !confirm(`Start your ${clockText(clock.duration)} now? You can start only once.`)) return;
  say(find("#waiting .bad"), await ask("POST", "/start").then(() => "", (error) => error.message));
  refreshNow();
};
// The board has no rows to scroll to while it is hidden.
new ResizeObserver(() => place >= 0 && board.focus(standings.order[place])).observe(find("#board"));
addEventListener("hashchange", () => location.reload());
keepKeyInAddress();
setInterval(showClock, 100);
const refreshNow = poll(refresh);
