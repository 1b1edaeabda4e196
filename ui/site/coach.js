// The coach's page: the clock, verdicts and the reveal. It asks the server for its state each second.

import { BASE } from "./base-path.js";
import { clockText } from "./board.js";
import { hearClicker } from "./clicker.js";
import { setUpJudging } from "./judging.js";
import { isOnlyHere, linkParts } from "./links.js";
import { setUpOwnClocks } from "./own-clocks.js";
import { Clock, Refusal, find, keepKeyInAddress, keyIn, make, notesKey, poll, rebuild, request, say, sentence, shield, stepOf, typedTime } from "./practice.js";
import { setUpSettings } from "./settings.js";
import { setUpVerdicts } from "./verdicts.js";

/**
 * @typedef {{minute: number | null, attempts: number, pending: number}} Cell
 * @typedef {{id: string, name: string, members: string[], rank: number | null, cells: Cell[], page: string | null, pass: string | null,
 *   clock: import("./practice.js").ClockState}} Team
 * @typedef {{id: number | null, source: string, team: number, problem: number, at: string, at_ms: number, verdict: string}} Run
 * @typedef {{title: string, duration_ms: number, freeze: string, locked: boolean, stage: import("./practice.js").Stage,
 *   until: string | null, has_open_window: boolean, reveals_itself: boolean, clock: import("./practice.js").ClockState}} Contest
 * @typedef {{contest: Contest, teams: Team[], problems: {label: string, code: string | null}[], runs: Run[],
 *   run_count: number, has_packages: boolean, set_title: string | null, can_skip: boolean, pass: string, warnings: string[], judge: {trouble: string | null} | null,
 *   reveal: {shown: number, left: number, next: {team: string, problem: string} | null}}} Desk
 */

const STAGE_WORDS = { waiting: "", open: "", frozen: "frozen", revealing: "time is up", final: "final" };
const AUTOPLAY_PAUSE = 1600;

const id = `${find("#contest").dataset.contest}`;
/** Where this browser keeps the coach's key, so that the list of contests leads back here. */
const KEY = `${BASE}key of contest ${id}`;
const clock = new Clock();
const [slider, speed] = [find("#slider", HTMLInputElement), find("#speed", HTMLSelectElement)];
/** @type {string[]} */
const notes = JSON.parse(sessionStorage.getItem(notesKey(id)) ?? "[]");
/** @type {Desk | undefined} */
let desk;
let [isDragging, autoplay, wasWaiting] = [false, 0, false];
const ownClocks = setUpOwnClocks(id, act);
const showVerdicts = setUpVerdicts(ownClocks.clockOf, ask, act, refresh);
const showJudging = setUpJudging(id);

/** Requests go one at a time, so that quick taps keep their order and no old state overtakes a new one. */
let queue = Promise.resolve();
/** @param {string} method @param {string} path @param {unknown} [body] */
function ask(method, path, body) {
  const answer = queue.then(() => request(method, `/contests/${id}${path}`, location.hash.slice(1), body));
  queue = answer.catch(() => {});
  return answer;
}

/** @param {unknown} error @param {string} origin Trouble stays until the same kind of request succeeds. */
function showTrouble(error, origin) {
  const trouble = find("#trouble");
  if (!error && trouble.dataset.origin !== origin) return;
  say(trouble, error instanceof Error ? error.message : "");
  trouble.hidden = !error;
  trouble.dataset.origin = origin;
}

/** Makes a change, and tells whether it was made. @param {string} method @param {string} path @param {unknown} [body] */
async function act(method, path, body) {
  const error = await ask(method, path, body).then(() => null, (error) => error);
  showTrouble(error, "change");
  await refresh();
  return !error;
}

async function refresh() {
  try {
    const next = await ask("GET", "/desk");
    if (!desk) localStorage.setItem(KEY, next.key);
    show(next);
    showTrouble(null, "refresh");
    find("#unlock").hidden = true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const isLocked = error.status === 401;
    find("#unlock").hidden = !isLocked;
    if (isLocked) find("#desk").hidden = true;
    const mistake = location.hash ? new Error("This link does not open this contest. It may be cut short, or the site's token may have changed.") : null;
    showTrouble(isLocked ? mistake : error, "refresh");
  }
}

/** @param {Desk} next */
function show(next) {
  desk = next;
  const { contest, teams, reveal, judge } = next;
  clock.set(contest.clock);
  clock.duration = contest.duration_ms;
  find("#desk").hidden = false;
  find("#new-contest", HTMLAnchorElement).hash = location.hash;
  find("#room", HTMLAnchorElement).href = pageOf("");
  find("#replay", HTMLAnchorElement).href = pageOf("/replay");
  say(find("#title"), contest.title);
  const warnings = [...notes, ...next.warnings, ...(judge?.trouble ? [`no runs come from the judge: ${judge.trouble}`] : [])];
  rebuild("#warnings", warnings, () => warnings.map((text) => make("p", { className: "notice" }, sentence(text))));

  const isOver = contest.clock.at_ms >= contest.duration_ms;
  const begin = contest.locked ? "Play back" : contest.stage === "waiting" ? "Start" : "Resume";
  say(find("#run"), !contest.clock.running ? begin : contest.stage === "waiting" ? "Start now" : "Pause");
  find("#run").hidden = isOver;
  const speedText = `${contest.clock.speed}`;
  if (![...speed.options].some((option) => option.value === speedText)) speed.add(new Option(`${speedText}×`, speedText));
  if (document.activeElement !== speed) speed.value = speedText;
  showClock();

  showLock(contest, isOver);
  ownClocks.show(next);
  showLinks(next);
  showVerdicts(next);
  showJudging(next);
  find("#reveal").hidden = !isOver || reveal.shown + reveal.left === 0;
  say(find("#reveal-state"), reveal.next ? `${reveal.left} left. Next: \u2068${reveal.next.team}\u2069, problem ${reveal.next.problem}` : "All shown");
  for (const button of find("#reveal").querySelectorAll("button")) {
    button.disabled = !({ back: reveal.shown, none: reveal.shown, ours: next.can_skip }[`${button.dataset.step}`] ?? reveal.left);
  }
  if (!reveal.left) setAutoplay(false);
  find("#debriefs").hidden = contest.stage !== "final" && (isOver || !contest.locked);
  const ranked = teams.filter(({ rank }) => rank !== null);
  rebuild("#debriefs ul", ranked.map(({ name }) => name), () => ranked.map(debriefItem));
}

/** @param {Desk} desk */
function showLinks({ contest, teams }) {
  const linked = teams.filter(({ page }) => page);
  find("#links").hidden = !linked.length;
  rebuild("#links ul", linked.map(({ name, page }) => [name, page]), () => linked.map((team) => make("li", {}, make("bdi", {}, team.name), ...linkParts(team))));
  // They are wanted before the start, and are in the way after it.
  if (wasWaiting !== (contest.stage === "waiting")) find("#links", HTMLDetailsElement).open = wasWaiting = !wasWaiting;
}

/** The address of one of the contest's public pages. @param {string} path */
const pageOf = (path) => `${BASE}/contests/${id}${path}?pass=${desk?.pass}`;

/** @param {Contest} contest @param {boolean} isAtTheEnd */
function showLock({ locked, stage }, isAtTheEnd) {
  const state = !locked
    ? "The board is final, but runs and rejudges still change it."
    : `The results are locked.${isAtTheEnd ? "" : " You are looking back, and no new run counts."}`;
  find("#lock").hidden = !locked && stage !== "final";
  say(find("#lock p"), state);
  say(find("#lock button"), locked ? "Reopen" : "Lock the results");
  find("#lock button").onclick = () => {
    shield();
    const question = isAtTheEnd ? "Let runs and rejudges change the results again?" : `Take the practice up again at ${clockText(clock.at)}, with the later results hidden?`;
    if (!locked) act("POST", "/reveal", { step: "all" });
    else if (confirm(question)) act("POST", "/reopen");
  };
}

function showClock() {
  if (!desk) return;
  const at = isDragging ? slider.valueAsNumber : clock.at;
  say(find("#clock"), clockText(at));
  say(find("#stage"), [at < 0 ? "until the start" : `of ${clockText(clock.duration)}`, STAGE_WORDS[desk.contest.stage]].filter(Boolean).join(" · "));
  slider.max = `${clock.duration}`;
  slider.valueAsNumber = at;
  slider.ariaValueText = clockText(at);
}

/** @param {Team} team */
function debriefItem(team) {
  const href = pageOf(`/debrief/${team.id}`);
  const save = make("a", { className: "button", href, download: `Debrief ${team.name}.html` }, "Save to send");
  return make("li", {}, make("a", { className: "grow", href, target: "_blank" }, make("bdi", {}, team.name)), save);
}

/** A slip of the finger must not show the room the future, or lose the contest's time or the reveal. @param {string} at */
function seek(at) {
  const isFar = Math.abs(typedTime(at) - Math.max(clock.at, 0)) > 60_000;
  const loses = desk?.reveal.shown && !desk.contest.locked && typedTime(at) < clock.duration;
  const question = `Move the room's clock from ${clockText(clock.at)} to ${at}?${loses ? " The reveal will start again." : ""}`;
  return (!(isFar || loses) || confirm(question)) && act("POST", "/clock", { at });
}

/** @param {string} step */
function step(step) {
  const question = { all: "Show the room every result at once?", none: "Hide every result that has been revealed, and start again?" }[step];
  return (!question || confirm(question)) && act("POST", "/reveal", { step });
}

/** @param {boolean} isOn */
function setAutoplay(isOn) {
  clearInterval(autoplay);
  autoplay = isOn ? setInterval(async () => (await step("next")) || setAutoplay(false), AUTOPLAY_PAUSE) : 0;
  find("#autoplay").ariaPressed = `${isOn}`;
  say(find("#autoplay"), isOn ? "Stop" : "Play");
}

find("#only-here").hidden = !isOnlyHere;
find("#run").onclick = () => {
  shield();
  act("POST", "/clock", clock.at < 0 ? { at: "0:00", running: true } : { running: !clock.state.running });
};
speed.onchange = () => {
  const isLive = clock.state.running && clock.state.speed === 1;
  if (!isLive || confirm(`Run the contest ${speed.value} times as fast?`)) act("POST", "/clock", { speed: Number(speed.value) });
  else speed.value = "1";
};
slider.oninput = () => (isDragging = true);
slider.onpointercancel = slider.onblur = () => (isDragging = false);
slider.onchange = async () => {
  await seek(clockText(slider.valueAsNumber));
  isDragging = false;
};
find("#seek").onsubmit = async (event) => {
  event.preventDefault();
  const time = find("#seek input", HTMLInputElement);
  if (await seek(time.value)) time.value = "";
};
find("#autoplay").onclick = () => setAutoplay(!autoplay);
for (const button of find("#reveal").querySelectorAll("button")) {
  const name = button.dataset.step;
  if (name) button.onclick = () => step(name);
}
document.addEventListener("keydown", (event) => {
  const name = stepOf(event);
  if (!name || find("#reveal").hidden || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  step(name);
});
hearClicker(id, () => !find("#desk").hidden, step);
find("#unlock").onsubmit = (event) => {
  event.preventDefault();
  unlock(keyIn(find("#unlock input", HTMLInputElement).value));
};

/** The site's token must not end up in the address, so it is exchanged for the coach's key. @param {string} secret */
async function unlock(secret) {
  try {
    location.replace(`#${(await request("GET", `/contests/${id}/desk`, secret)).key}`);
  } catch (error) {
    showTrouble(error, "change");
  }
}

addEventListener("hashchange", () => {
  showTrouble(null, "change");
  refresh();
});
find("#forget").onclick = () => {
  localStorage.removeItem(KEY);
  location.replace(`${BASE}/contests`);
};
if (!location.hash && localStorage.getItem(KEY)) location.replace(`#${localStorage.getItem(KEY)}`);
setUpSettings(() => desk, act, (error) => showTrouble(error, "change"));
setInterval(showClock, 100);
keepKeyInAddress();
poll(() => refresh().then(() => 1000));
