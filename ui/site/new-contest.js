// The form for a new contest, with the picker of problems.

import { checkSpan, find, keyIn, notesKey, parts, request, say } from "./practice.js";
import { upload } from "./upload.js";

const form = find("#plan", HTMLFormElement);
const text = (/** @type {string} */ name) => `${new FormData(form).get(name) ?? ""}`.trim();
const input = (/** @type {string} */ name) => find(`#plan [name=${name}]`, HTMLInputElement);
const moment = (/** @type {string} */ name) => (text(name) ? new Date(text(name)).toISOString() : null);

/** Whether the form is leaving for the contest that it made. */
let isDone = false;

/** Keeps a button from being pressed twice, and shows what went wrong. @param {HTMLButtonElement} button @param {HTMLElement} place @param {() => Promise<void>} work */
async function attempt(button, place, work) {
  button.disabled = true;
  try {
    await work();
  } catch (error) {
    say(place, error instanceof Error ? error.message : `${error}`);
    place.hidden = false;
  }
  button.disabled = isDone;
}

async function pick() {
  const query = new URLSearchParams([...parts(text("users"), "\n").map((user) => ["user", user]), ["count", text("count")], ["level", text("level")]]);
  /** @type {{problems: {problem: string, title: string | null, solvers: number}[]}} */
  const { problems } = await request("GET", `/untried?${query}`, "");
  input("problems").value = problems.map(({ problem }) => problem).join(", ");
  const described = problems.map(({ problem, title, solvers }) => `\u2068${title ?? problem}\u2069 (${solvers} solved)`);
  const shortage = problems.length < Number(text("count")) ? [`Only ${problems.length} untried`] : [];
  say(find("#picked"), [...shortage, ...described].join(" · "));
}

/** Ghosts did their own contest's problems, so only a contest without any has its problems picked. */
function showPicker() {
  find("#picker").hidden = text("source") !== "none";
  if (find("#picker").hidden && find("#picked").textContent) find("#picked").textContent = input("problems").value = "";
}

async function create() {
  for (const name of ["duration", "freeze"]) checkSpan(name, text(name));
  const isPast = Date.parse(text("start")) < Date.now() - 60_000;
  if (isPast && !confirm("That start is in the past, so some or all of the contest has gone by already. Go on?")) return;
  const [source, problems] = [text("source"), parts(text("problems"), ",")];
  const plan = {
    title: text("title") || null,
    teams: parts(text("teams"), "\n"),
    users: parts(text("users"), "\n"),
    problems: problems.length ? problems : null,
    roster: Boolean(text("roster")),
    start: moment("start"),
    until: moment("until"),
    reveals_itself: Boolean(text("reveals_itself")),
    duration: text("duration") || null,
    freeze: text("freeze") || null,
    shadows: source === "past" ? Number(text("shadows")) : null,
  };
  const key = keyIn(text("key")) || location.hash.slice(1);
  const made = await (source === "file" ? upload(form, "/contests/upload", key, { plan: JSON.stringify(plan) }) : request("POST", "/contests", key, plan));
  sessionStorage.setItem(notesKey(made.id), JSON.stringify(made.notes));
  isDone = true;
  location.assign(made.coach);
}

// A coach who comes from their own page has brought a key.
find("#key").hidden = Boolean(location.hash);
input("key").required = !location.hash;
form.addEventListener("change", ({ target }) => {
  const source = target instanceof Element && { file: "file", shadows: "past" }[`${target.getAttribute("name")}`];
  if (source) find(`#plan [value=${source}]`, HTMLInputElement).checked = true;
  showPicker();
});
addEventListener("pageshow", () => {
  find("#plan .primary", HTMLButtonElement).disabled = isDone = false;
  showPicker();
});
find("#pick").onclick = () => attempt(find("#pick", HTMLButtonElement), find("#picked"), pick);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(find("#plan .primary", HTMLButtonElement), find("#trouble"), create);
});
