// The form for a new contest, with the picker of problems.

import { checkSpan, find, keyIn, notesKey, parts, request, say } from "./practice.js";

const form = find("#plan", HTMLFormElement);
const text = (/** @type {string} */ name) => `${new FormData(form).get(name) ?? ""}`.trim();
const input = (/** @type {string} */ name) => find(`#plan [name=${name}]`, HTMLInputElement);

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

/** @param {object} plan @param {string} key */
async function upload(plan, key) {
  const [file] = input("file").files ?? [];
  if (!file) throw new Error("Choose the file of a scoreboard or a feed.");
  const query = new URLSearchParams({ plan: JSON.stringify(plan), name: file.name.replace(/\.\w+$/, "") });
  for (const name of ["cells", "table", "recount"].filter(text)) query.set(name, text(name));
  const files = new FormData();
  for (const name of ["file", "results"]) {
    for (const each of input(name).files ?? []) {
      // A browser will not read a file that has changed since it was chosen.
      const bytes = await each.arrayBuffer().catch(() => {
        input(name).value = "";
        throw new Error(`${each.name} has been changed or moved since you chose it. Choose it again.`);
      });
      files.append(name, new Blob([bytes]), each.name);
    }
  }
  return request("POST", `/contests/upload?${query}`, key, files).catch((error) => {
    // The remedy may name one of these fields.
    if (error.status === 400) find("#reading", HTMLDetailsElement).open = true;
    throw error;
  });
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
    start: text("start") ? new Date(text("start")).toISOString() : null,
    duration: text("duration") || null,
    freeze: text("freeze") || null,
    shadows: source === "past" ? Number(text("shadows")) : null,
  };
  const key = keyIn(text("key")) || location.hash.slice(1);
  const made = await (source === "file" ? upload(plan, key) : request("POST", "/contests", key, plan));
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
