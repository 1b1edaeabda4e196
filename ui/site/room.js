// The room's page: follows the contest's event stream, and draws what it is sent.

import { Board, clockText, showTicker } from "./board.js";
import { clickerSender } from "./clicker.js";
import { Pins } from "./pins.js";
import { Clock, find, make, say, stepOf } from "./practice.js";
import { TeamSearch } from "./search.js";
import { follow } from "./stream.js";

/**
 * @typedef {import("./practice.js").Stage} Stage
 * @typedef {[team: number, problem: number]} Spot
 * @typedef {0 | [minute: number | null, attempts: number, pending: number, first: number]} Cell
 * @typedef {[team: number, position: number, tied: number, solved: number, penalty: string, cells: Cell[]]} Row
 * @typedef {{title: string, duration_ms: number, freeze_ms: number | null, first_own_team: number,
 *   problems: [label: string, title: string | null, code: string | null][],
 *   teams: [name: string, affiliation: string | null, mark: string | null][]}} Field
 * @typedef {{field?: Field, rows: Row[], stage: Stage, solvers: number[], has_untimed_tries: boolean, is_looking_back: boolean,
 *   ticker: [team: number, problem: number, time: string | null, kind: import("./board.js").Kind][],
 *   reveal: {last: Spot | null, next: Spot | null, left: number}}} Message
 */

const STAGE_WORDS = { waiting: "Not started", open: "Running", frozen: "Frozen", revealing: "Time is up", final: "Final standings" };
/** How long a revealed result stays in the light before the next cell takes it. */
const LINGER = 1100;
const TOUR_STAY = 10_000;

const id = `${document.body.dataset.contest}`;
/** The query may hold the practice's pass. @param {string} path */
const address = (path) => `/contests/${id}/${path}${location.search}`;
find("#board").replaceChildren();
const board = new Board(find("#board"));
const clock = new Clock();
const pins = new Pins(id);
const searchBox = find("#find", HTMLInputElement);
let search = new TeamSearch([]);

/** @type {Field | undefined} */
let field;
/** @type {Message | undefined} */
let latest;
/** By team. @type {Row[]} */
let rows = [];
/** @type {number[]} */
let order = [];
/** The team that was searched for, which stays in sight as it moves. @type {number | null} */
let found = null;
let [lingering, lastSpotlight, tourStop] = [0, 0, 0];

/** @param {Field} next */
function showField(next) {
  if (JSON.stringify(next) === JSON.stringify(field)) return;
  field = next;
  const teams = next.teams.map(([name, affiliation, mark]) => ({ name, affiliation, mark }));
  board.setField({ problems: next.problems.map(([label, title]) => ({ label, title })), teams });
  search = new TeamSearch(teams);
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
    make("li", {}, make("a", { href: address(`debrief/our-${index + 1}`) }, make("bdi", {}, name)));
  const replay = make("li", {}, make("a", { href: address("replay") }, "Replay the contest"));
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
  if (message.field) {
    showPins(field);
    showFound();
  } else if (found !== null && message.rows.length) board.focus(found);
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

/** With no ghosts, a strip of our teams would only repeat the board. @param {Field} field */
function showPins({ teams, first_own_team }) {
  const isPinned = (/** @type {number} */ team) => team >= first_own_team || pins.has(team, teams[team][0]);
  board.pin(first_own_team ? [...teams.keys()].filter(isPinned) : []);
}

function showFound() {
  const result = field && search.find(searchBox.value, order);
  say(find("#found"), result?.count === 0 ? "No team matches." : "");
  // With no search, the light may be the reveal's.
  if (result || found !== null) board.focus((found = result?.best ?? null));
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
    latest.is_looking_back && "looking back",
    isPaused && stage === "frozen" && "paused",
    running && speed !== 1 && `${speed}× speed`,
    stage === "frozen" && (has_untimed_tries ? "the ghosts' tries show at the end" : "new tries show as pending"),
    stage === "revealing" && `${reveal.left} frozen ${reveal.left === 1 ? "result" : "results"} to reveal`,
  ];
  say(find("#remark"), remarks.filter(Boolean).map((remark) => `· ${remark}`).join(" "));
}

/** @param {string} state @param {string} [refusal] */
function showConnection(state, refusal = "") {
  say(find("#connection"), state);
  document.body.dataset.connection = state;
  say(find("#refusal"), refusal);
  // Without a message, the clock and the clicker stand still.
  if (refusal) latest = undefined;
}

board.onchoose = (/** @type {number} */ team) => {
  if (!field || team >= field.first_own_team) return board.focus(team);
  pins.toggle(team, field.teams[team][0]);
  showPins(field);
};
searchBox.addEventListener("input", showFound);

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

const sendStep = clickerSender(id);
document.addEventListener("keydown", (event) => {
  const step = stepOf(event);
  if (step && (latest?.reveal.next || latest?.reveal.last)) sendStep(step);
});

find("#full-screen").hidden = !document.fullscreenEnabled;
find("#full-screen").addEventListener("click", () => document.documentElement.requestFullscreen());
setInterval(showClock, 100);
follow(address("events"), {
  board: showBoard,
  clock(state) {
    clock.set(state);
    showClock();
  },
  state: showConnection,
});
