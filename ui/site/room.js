// The room's page: follows the contest's event stream, and draws what it is sent.

import { BASE } from "./base-path.js";
import { Board, clockText, showTicker } from "./board.js";
import { clickerSender } from "./clicker.js";
import { Pins } from "./pins.js";
import { Clock, find, make, say, stepOf } from "./practice.js";
import { TeamSearch } from "./search.js";
import { Standings, boardField, stageText } from "./standings.js";
import { follow } from "./stream.js";

/**
 * @typedef {import("./standings.js").Field} Field
 * @typedef {import("./standings.js").Message} Message
 */

/** How long a revealed result stays in the light before the next cell takes it. */
const LINGER = 1100;
const TOUR_STAY = 10_000;

const id = `${document.body.dataset.contest}`;
/** The query may hold the practice's pass. @param {string} path */
const address = (path) => `${BASE}/contests/${id}/${path}${location.search}`;
find("#board").replaceChildren();
const board = new Board(find("#board"));
const standings = new Standings();
const clock = new Clock();
const pins = new Pins(id);
const searchBox = find("#find", HTMLInputElement);
let search = new TeamSearch([]);

/** @type {Field | undefined} */
let field;
/** @type {Message | undefined} */
let latest;
/** The team that was searched for, which stays in sight as it moves. @type {number | null} */
let found = null;
let [lingering, lastSpotlight, tourStop] = [0, 0, 0];

/** @param {Field} next */
function showField(next) {
  if (JSON.stringify(next) === JSON.stringify(field)) return;
  field = next;
  const { problems, teams } = boardField(next);
  board.setField({ problems, teams });
  search = new TeamSearch(teams);
  clock.duration = next.duration_ms;
  document.title = `${next.title} · upsolve`;
  say(find("#title"), next.title);
  find("#frozen-part").style.width = `${(100 * (next.freeze_ms ?? 0)) / next.duration_ms}%`;

  const problem = (/** @type {Field["problems"][number]} */ [label, title, code]) => {
    const name = make("bdi", {}, [code, title].filter(Boolean).join(" · "));
    const link = code ? make("a", { href: `${BASE}/problems/${encodeURIComponent(code)}`, target: "_blank" }, name) : name;
    return make("li", {}, make("b", {}, label), " ", link);
  };
  find("#problems ul").replaceChildren(...next.problems.map(problem));
  find("#problems").hidden = !next.problems.some(([, title, code]) => title || code);
  find("#problems", HTMLDetailsElement).open = next.problems.some(([, , code]) => code);

  const debrief = (/** @type {{name: string}} */ { name }, /** @type {number} */ index) =>
    make("li", {}, make("a", { href: address(`debrief/our-${next.own_teams[index] + 1}`) }, make("bdi", {}, name)));
  const replay = make("li", {}, make("a", { href: address("replay") }, "Replay the contest"));
  find("#debriefs ul").replaceChildren(...teams.slice(next.first_own_team).map(debrief), replay);
}

/** @param {Message} message */
function showBoard(message) {
  const before = latest;
  latest = message;
  if (message.field) showField(message.field);
  if (!field) return;
  const { teams, problems, first_own_team } = field;
  const { order, ranks, rowOf } = standings.take(message);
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
  const result = field && search.find(searchBox.value, standings.order);
  say(find("#found"), result?.count === 0 ? "No team matches." : "");
  // With no search, the light may be the reveal's.
  if (result || found !== null) board.focus((found = result?.best ?? null));
}

/** Takes the board to the cell whose turn it is, and at last to the winner. @param {Message} message @param {boolean} linger */
function spotlight({ reveal: { next } }, linger) {
  clearTimeout(lingering);
  const move = () => {
    board.focus(next?.[0] ?? standings.order[0], next?.[1]);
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
  say(find("#clock"), clockText(clock.countdown));
  say(find("#clock-words"), at < 0 ? "starts in" : at < clock.duration ? `${clockText(at)} elapsed` : "");
  say(find("#clock-left"), at < 0 ? "" : "left");
  find("#elapsed").style.width = `${(100 * Math.max(at, 0)) / clock.duration}%`;
  say(find("#stage"), stageText(stage, running));
  const remarks = [
    stage === "waiting" && "ownClocks" in document.body.dataset && "each team has its own clock, and this board opens when all have finished",
    latest.is_looking_back && "looking back",
    !running && stage === "frozen" && "paused",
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
  const stops = [standings.order[0], ...standings.order.filter((team) => team >= first_own_team)];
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
