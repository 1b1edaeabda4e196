// The room's page: follows the contest's event stream, and draws what it is sent.

import { Board, clockText, showTicker } from "./board.js";
import { Clock, find, make, revealChannel, say, stepOf } from "./practice.js";

/**
 * @typedef {import("./practice.js").Stage} Stage
 * @typedef {[team: number, problem: number]} Spot
 * @typedef {0 | [minute: number | null, attempts: number, pending: number, first: number]} Cell
 * @typedef {[team: number, position: number, tied: number, solved: number, penalty: string, cells: Cell[]]} Row
 * @typedef {{title: string, duration_ms: number, freeze_ms: number | null, first_own_team: number,
 *   problems: [label: string, title: string | null, code: string | null][],
 *   teams: [name: string, affiliation: string | null, mark: string | null][]}} Field
 * @typedef {{field?: Field, rows: Row[], stage: Stage, solvers: number[], has_untimed_tries: boolean,
 *   ticker: [team: number, problem: number, time: string | null, kind: import("./board.js").Kind][],
 *   reveal: {last: Spot | null, next: Spot | null, left: number}}} Message
 */

const STAGE_WORDS = { waiting: "Not started", open: "Running", frozen: "Frozen", revealing: "Time is up", final: "Final standings" };
/** The server speaks every ten seconds, so after this much silence the connection is dead. */
const SILENCE = 25_000;
/** How long a revealed result stays in the light before the next cell takes it. */
const LINGER = 1100;
const TOUR_STAY = 10_000;

const address = `/contests/${document.body.dataset.contest}`;
find("#board").replaceChildren();
const board = new Board(find("#board"));
const clock = new Clock();

/** @type {Field | undefined} */
let field;
/** @type {Message | undefined} */
let latest;
/** By team. @type {Row[]} */
let rows = [];
/** @type {number[]} */
let order = [];
/** @type {Set<number>} */
let pinned = new Set();
/** The team that was searched for, which stays in sight as it moves. @type {number | null} */
let found = null;
let [lingering, lastSpotlight, tourStop] = [0, 0, 0];

/** @param {Field} next */
function showField(next) {
  if (JSON.stringify(next) === JSON.stringify(field)) return;
  field = next;
  const teams = next.teams.map(([name, affiliation, mark]) => ({ name, affiliation, mark }));
  board.setField({ problems: next.problems.map(([label, title]) => ({ label, title })), teams });
  pinned = new Set([...teams.keys()].slice(next.first_own_team));
  clock.duration = next.duration_ms;
  document.title = `${next.title} · upsolve`;
  say(find("#title"), next.title);
  find("#frozen-part").style.width = `${(100 * (next.freeze_ms ?? 0)) / next.duration_ms}%`;

  const problem = (/** @type {Field["problems"][number]} */ [label, title, code]) => {
    const name = make("bdi", {}, [code, title].filter(Boolean).join(" · "));
    const link = code ? make("a", { href: `/problems/${encodeURIComponent(code)}`, target: "_blank" }, name) : name;
    return make("li", {}, make("b", {}, label), " ", link);
  };
  find("#problems ul").replaceChildren(...next.problems.map(problem));
  find("#problems").hidden = !next.problems.some(([, title, code]) => title || code);
  find("#problems", HTMLDetailsElement).open = next.problems.some(([, , code]) => code);

  const debrief = (/** @type {{name: string}} */ { name }, /** @type {number} */ index) =>
    make("li", {}, make("a", { href: `${address}/debrief/our-${index + 1}` }, make("bdi", {}, name)));
  const replay = make("li", {}, make("a", { href: `${address}/replay` }, "Replay the contest"));
  find("#debriefs ul").replaceChildren(...teams.slice(next.first_own_team).map(debrief), replay);
}

/** The rows that were sent take their positions, and the others keep their order around them. @param {Row[]} sent */
function placeRows(sent) {
  const moved = new Map(sent.map((row) => [row[1], row[0]]));
  const isSent = new Set(moved.values());
  const others = order.filter((team) => !isSent.has(team));
  for (const row of sent) rows[row[0]] = row;
  let next = 0;
  order = Array.from({ length: others.length + sent.length }, (_, position) => moved.get(position) ?? others[next++]);
}

/** @param {Message} message */
function showBoard(message) {
  const before = latest;
  latest = message;
  if (message.field) {
    [rows, order] = [[], []];
    showField(message.field);
  }
  if (!field) return;
  const { teams, problems, first_own_team } = field;
  placeRows(message.rows);
  const ranks = new Int32Array(order.length);
  order.forEach((team, position) => (ranks[team] = rows[team][2] ? ranks[order[position - 1]] : position + 1));
  const rowOf = (/** @type {number} */ team) => ({
    rank: ranks[team],
    solved: rows[team][3],
    penalty: rows[team][4],
    cells: rows[team][5].map((cell) => (cell ? { minute: cell[0], attempts: cell[1], pending: cell[2], first: cell[3] > 0 } : null)),
  });
  board.draw({ order, rowOf, solvers: message.solvers, animate: Boolean(before) });
  // With no ghosts, a strip of our teams would only repeat the board.
  if (message.field) board.pin(first_own_team ? pinned : []);
  if (found !== null && message.rows.length) board.focus(found);
  showTicker(find("#ticker"), message.ticker.map(([team, problem, time, kind], at, all) => ({
    key: `${all[at]} ${all.slice(at).filter((older) => `${older}` === `${all[at]}`).length}`,
    time: time ?? "",
    name: teams[team][0],
    label: problems[problem][0],
    kind,
    pinned: team >= first_own_team,
    rank: ranks[team],
  })));
  find("#debriefs").hidden = message.stage !== "final";
  document.body.dataset.stage = message.stage;
  if (`${message.reveal.next}` !== `${before?.reveal.next ?? null}`) spotlight(message, Boolean(before?.reveal.next));
}

/** Takes the board to the cell whose turn it is, and at last to the winner. @param {Message} message @param {boolean} linger */
function spotlight({ reveal: { next } }, linger) {
  clearTimeout(lingering);
  const move = () => {
    board.focus(next?.[0] ?? order[0], next?.[1]);
    if (!next) board.focus(null);
  };
  // At a quick pace the light must not wait for ever.
  const wait = linger && performance.now() - lastSpotlight > LINGER ? LINGER : 0;
  lastSpotlight = performance.now();
  lingering = setTimeout(move, wait);
}

function showClock() {
  if (!field || !latest) return;
  const { stage, reveal, has_untimed_tries } = latest;
  const [at, { running, speed }] = [clock.at, clock.state];
  const isPaused = !running && (stage === "open" || stage === "frozen");
  say(find("#clock"), clockText(Math.ceil((at < 0 ? -at : clock.duration - at) / 1000) * 1000));
  say(find("#clock-words"), at < 0 ? "starts in" : at < clock.duration ? `${clockText(at)} elapsed` : "");
  say(find("#clock-left"), at < 0 ? "" : "left");
  find("#elapsed").style.width = `${(100 * Math.max(at, 0)) / clock.duration}%`;
  say(find("#stage"), isPaused && stage === "open" ? "Paused" : STAGE_WORDS[stage]);
  const remarks = [
    isPaused && stage === "frozen" && "paused",
    running && speed !== 1 && `${speed}× speed`,
    stage === "frozen" && (has_untimed_tries ? "the ghosts' tries show at the end" : "new tries show as pending"),
    stage === "revealing" && `${reveal.left} frozen ${reveal.left === 1 ? "result" : "results"} to reveal`,
  ];
  say(find("#remark"), remarks.filter(Boolean).map((remark) => `· ${remark}`).join(" "));
}

/** @type {EventSource | undefined} */
let source;
let watchdog = 0;

/** @param {string} state */
function showConnection(state) {
  say(find("#connection"), state);
  find("#connection").dataset.state = state;
}

/** @param {number} milliseconds */
function reconnectIn(milliseconds) {
  clearTimeout(watchdog);
  watchdog = setTimeout(connect, milliseconds);
}

function connect() {
  source?.close();
  clearTimeout(watchdog);
  // A hidden tab would hold one of the browser's few connections to the site.
  if (document.hidden) return;
  showConnection(source ? "reconnecting" : "connecting");
  reconnectIn(SILENCE);
  source = new EventSource(`${address}/events`);
  source.addEventListener("board", ({ data }) => showBoard(JSON.parse(data)));
  source.addEventListener("clock", ({ data }) => {
    clock.set(JSON.parse(data));
    showClock();
    showConnection("live");
    reconnectIn(SILENCE);
  });
  source.onerror = () => {
    showConnection("reconnecting");
    reconnectIn(2000);
    source?.close();
  };
}

board.onchoose = (/** @type {number} */ team) => {
  if (!field || team >= field.first_own_team) return board.focus(team);
  if (!pinned.delete(team)) pinned.add(team);
  board.pin(pinned);
};

const search = find("#find", HTMLInputElement);
search.addEventListener("input", () => {
  const wanted = search.value.trim().toLowerCase();
  const matches = (/** @type {number} */ team) => field?.teams[team].slice(0, 2).join("\n").toLowerCase().includes(wanted);
  found = (wanted ? order.find(matches) : null) ?? null;
  board.focus(found);
});

/** Nobody scrolls a projector, so this shows the top and then the rivals of each of our teams. */
function tour() {
  if (find("#tour").ariaPressed !== "true" || !field || found !== null || latest?.reveal.next) return;
  const { first_own_team } = field;
  const stops = [order[0], ...order.filter((team) => team >= first_own_team)];
  board.focus(stops[tourStop++ % stops.length]);
  board.focus(null);
}

find("#tour").addEventListener("click", () => {
  find("#tour").ariaPressed = `${find("#tour").ariaPressed !== "true"}`;
  tourStop = 1;
  tour();
});
setInterval(tour, TOUR_STAY);

// A clicker talks to the window on the projector, and the coach's page has the key.
const coach = revealChannel(`${document.body.dataset.contest}`);
document.addEventListener("keydown", (event) => {
  const step = stepOf(event);
  if (step && (latest?.reveal.next || latest?.reveal.last)) coach.postMessage(step);
});

find("#full-screen").hidden = !document.fullscreenEnabled;
find("#full-screen").addEventListener("click", () => document.documentElement.requestFullscreen());
document.addEventListener("visibilitychange", connect);
setInterval(showClock, 100);
connect();
