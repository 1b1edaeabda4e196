// The coach's page: the clock, verdicts and the reveal. It asks the server for its state each second.

import { clockText } from "./board.js";
import { Clock, Refusal, find, keyIn, make, notesKey, request, say, sentence } from "./practice.js";
import { setUpSettings } from "./settings.js";

/**
 * @typedef {{minute: number | null, attempts: number, pending: number}} Cell
 * @typedef {{id: string, name: string, members: string[], rank: number, cells: Cell[]}} Team
 * @typedef {{id: number | null, source: string, team: number, problem: number, at: string, verdict: string}} Run
 * @typedef {{title: string, duration_ms: number, freeze: string, stage: import("./practice.js").Stage,
 *   clock: import("./practice.js").Face}} Contest
 * @typedef {{contest: Contest, teams: Team[], problems: {label: string, code: string | null}[], runs: Run[],
 *   run_count: number, warnings: string[],
 *   reveal: {shown: number, left: number, next: {team: string, problem: string} | null}}} Desk
 */

const STAGE_WORDS = { waiting: "", open: "", frozen: "frozen", revealing: "time is up", final: "final" };
const AUTOPLAY_PAUSE = 1600;

const id = `${find("#contest").dataset.contest}`;
const clock = new Clock();
const [slider, speed, dialog] = [find("#slider", HTMLInputElement), find("#speed", HTMLSelectElement), find("#verdicts", HTMLDialogElement)];
/** @type {string[]} */
const notes = JSON.parse(sessionStorage.getItem(notesKey(id)) ?? "[]");
/** @type {Desk | undefined} */
let desk;
let [isDragging, autoplay, toastTimer] = [false, 0, 0];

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
    show(await ask("GET", "/desk"));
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

const signatures = new Map();
/** Rebuilding what has not changed would swallow a tap. @param {string} selector @param {unknown} data @param {() => Node[]} build */
function rebuild(selector, data, build) {
  const [element, signature] = [find(selector), JSON.stringify(data)];
  if (signatures.get(selector) !== signature) element.replaceChildren(...build());
  signatures.set(selector, signature);
}

/** @param {Desk} next */
function show(next) {
  desk = next;
  const { contest, teams, problems, runs, reveal } = next;
  clock.set(contest.clock);
  clock.duration = contest.duration_ms;
  find("#desk").hidden = false;
  find("#new-contest", HTMLAnchorElement).hash = location.hash;
  say(find("#title"), contest.title);
  const warnings = [...notes, ...next.warnings];
  rebuild("#warnings", warnings, () => warnings.map((text) => make("p", { className: "notice" }, sentence(text))));

  const isOver = contest.clock.at_ms >= contest.duration_ms;
  say(find("#run"), contest.stage === "waiting" ? (contest.clock.running ? "Start now" : "Start") : contest.clock.running ? "Pause" : "Resume");
  find("#run").hidden = isOver;
  const speedText = `${contest.clock.speed}`;
  if (![...speed.options].some((option) => option.value === speedText)) speed.add(new Option(`${speedText}×`, speedText));
  if (document.activeElement !== speed) speed.value = speedText;
  showClock();

  rebuild("#teams", [teams.map(({ name }) => name), problems], () => teams.flatMap((team) => teamButtons(team, next)));
  teams.forEach(showTeam);
  const names = teams.map(({ name }) => name);
  rebuild("#runs", [runs, names], () => runs.map((run) => runItem(run, next)));
  say(find("#run-count"), next.run_count > runs.length ? `The last ${runs.length} of ${next.run_count}` : `${next.run_count || "None yet"}`);

  find("#reveal").hidden = !isOver || reveal.shown + reveal.left === 0;
  say(find("#reveal-state"), reveal.next ? `${reveal.left} left. Next: \u2068${reveal.next.team}\u2069, problem ${reveal.next.problem}` : "All shown");
  for (const button of find("#reveal").querySelectorAll("button")) {
    button.disabled = ["back", "none"].includes(`${button.dataset.step}`) ? !reveal.shown : !reveal.left;
  }
  if (!reveal.left) setAutoplay(false);
  find("#debriefs").hidden = contest.stage !== "final";
  rebuild("#debriefs ul", names, () => teams.map(debriefItem));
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

/** @param {Team} team @param {Desk} desk */
function teamButtons({ name }, { problems }) {
  const button = (/** @type {{label: string}} */ { label }) => {
    const onclick = () => {
      // If a reply is lost and the coach taps again, the tag makes it the same run.
      const tag = crypto.getRandomValues(new Uint32Array(3)).join("-");
      askVerdict(name, label, true, async (verdict, typed) => {
        const at = typed.trim() || (clock.at < 0 ? null : clockText(Math.min(clock.at, clock.duration - 1)));
        offerUndo(await ask("POST", "/runs", { team: name, problem: label, verdict, at, tag }));
      });
    };
    return make("button", { onclick }, label, make("small", {}));
  };
  return [make("h3", {}, make("bdi", {}, name), make("span", {})), make("div", { className: "problems" }, ...problems.map(button))];
}

/** @param {Team} team @param {number} index */
function showTeam({ name, rank, cells }, index) {
  const [heading, buttons] = [0, 1].map((part) => find("#teams").children[2 * index + part]);
  heading.children[1].textContent = `rank ${rank} on the board`;
  buttons.querySelectorAll("button").forEach((button, problem) => {
    const { minute, attempts, pending } = cells[problem];
    const [kind, mark] = minute !== null ? ["solved", `✓ ${minute}`] : pending ? ["pending", `? ${pending}`] : attempts ? ["wrong", `✕ ${attempts}`] : [];
    if (kind) button.dataset.kind = kind;
    else delete button.dataset.kind;
    say(/** @type {HTMLElement} */ (button.lastElementChild), mark ?? "");
    button.ariaLabel = [name, desk?.problems[problem].label, kind].filter(Boolean).join(", ");
  });
}

/** @param {Run} run @param {Desk} desk */
function runItem(run, { teams, problems }) {
  const [{ name }, { label }] = [teams[run.team], problems[run.problem]];
  const tone = { AC: "good", "?": "warn" }[run.verdict] ?? "bad";
  const rejudge = () => askVerdict(name, label, false, (verdict) => ask("POST", `/runs/${run.id}`, { verdict }));
  const controls = run.id === null
    ? [make("span", { className: `verdict ${tone}` }, run.verdict), make("span", { className: "quiet small" }, run.source)]
    : [
        make("button", { className: `verdict ${tone}`, title: "Change the verdict", onclick: rejudge }, run.verdict),
        make("button", { onclick: () => undo(run.id) }, "Undo"),
      ];
  return make("li", {}, make("span", { className: "quiet small" }, run.at), make("bdi", { className: "grow" }, name), make("b", {}, label), ...controls);
}

/** @param {Team} team */
function debriefItem(team) {
  const href = `/contests/${id}/debrief/${team.id}`;
  const save = make("a", { className: "button", href, download: `Debrief ${team.name}.html` }, "Save to send");
  return make("li", {}, make("a", { className: "grow", href, target: "_blank" }, make("bdi", {}, team.name)), save);
}

/** @param {string} team @param {string} label @param {boolean} isNew @param {(verdict: string, at: string) => Promise<unknown>} send */
function askVerdict(team, label, isNew, send) {
  const [time, refusal, buttons] = [find("#sent-at input", HTMLInputElement), find("#verdicts p"), find(".verdicts")];
  find("#verdicts-title").replaceChildren(make("bdi", {}, team), `, problem ${label}`);
  find("#sent-at").hidden = !isNew;
  time.value = clock.at < clock.duration ? "" : clockText(clock.duration - 1000);
  say(refusal, "");
  buttons.onclick = async ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    // A second tap must not be a second run.
    buttons.inert = true;
    await send(target.value, time.value).then(() => dialog.close(), (error) => say(refusal, error.message));
    buttons.inert = false;
    await refresh();
  };
  dialog.showModal();
}

/** @param {{id: number, team: string, problem: string, verdict: string, at: string}} run */
function offerUndo(run) {
  find("#toast").hidden = false;
  find("#toast span").replaceChildren(make("bdi", {}, run.team), `: ${run.verdict} on ${run.problem} at ${run.at}`);
  find("#toast button").onclick = () => undo(run.id);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (find("#toast").hidden = true), 8000);
}

/** @param {number | null} run */
function undo(run) {
  find("#toast").hidden = true;
  return act("DELETE", `/runs/${run}`);
}

/** A slip of the finger must not show the room what the ghosts do next. @param {string} at */
function seek(at) {
  const [hours, minutes] = at.includes(":") ? at.split(":").map(Number) : [0, Number(at)];
  const isAhead = (hours * 60 + minutes - 1) * 60_000 > Math.max(clock.at, 0);
  return (!isAhead || confirm(`Show the room the board at ${at}?`)) && act("POST", "/clock", { at });
}

const step = (/** @type {string} */ step) => act("POST", "/reveal", { step });

/** @param {boolean} isOn */
function setAutoplay(isOn) {
  clearInterval(autoplay);
  autoplay = isOn ? setInterval(async () => (await step("next")) || setAutoplay(false), AUTOPLAY_PAUSE) : 0;
  find("#autoplay").ariaPressed = `${isOn}`;
  say(find("#autoplay"), isOn ? "Stop" : "Play");
}

find("#run").onclick = () => act("POST", "/clock", clock.at < 0 ? { at: "0:00", running: true } : { running: !clock.face.running });
speed.onchange = () => act("POST", "/clock", { speed: Number(speed.value) });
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
find("#cancel").onclick = () => dialog.close();
find("#autoplay").onclick = () => setAutoplay(!autoplay);
for (const button of find("#reveal").querySelectorAll("button")) {
  const name = button.dataset.step;
  if (name) button.onclick = () => step(name);
}
document.addEventListener("keydown", (event) => {
  const name = { ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back" }[event.key];
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (!name || find("#reveal").hidden || dialog.open || isTyping || event.altKey || event.repeat) return;
  event.preventDefault();
  step(name);
});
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
setUpSettings(() => desk, act);
setInterval(showClock, 100);
for (;;) {
  if (!document.hidden) await refresh();
  await new Promise((resume) => setTimeout(resume, 1000));
}
