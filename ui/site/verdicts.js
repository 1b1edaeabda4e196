// The coach's two-tap form for a verdict, and the list of runs with undo.

import { clockText } from "./board.js";
import { find, make, newTag, rebuild, say, shield, typedTime } from "./practice.js";

/**
 * @typedef {import("./coach.js").Desk} Desk
 * @typedef {import("./coach.js").Run} Run
 */

const TOAST_STAY = 8000;

/**
 * Returns the function that shows a new state.
 * @param {(team: number) => import("./practice.js").Clock} clockOf
 * @param {(method: string, path: string, body?: unknown) => Promise<any>} ask
 * @param {(method: string, path: string, body?: unknown) => Promise<boolean>} act
 * @param {() => Promise<void>} refresh
 */
export function setUpVerdicts(clockOf, ask, act, refresh) {
  const dialog = find("#verdicts", HTMLDialogElement);
  const [time, settles] = ["#sent-at input", "#settles input"].map((selector) => find(selector, HTMLInputElement));
  /** @type {Desk} */
  let desk;
  let toastTimer = 0;

  /** @param {string} team @param {string} text @param {string} remedy @param {() => unknown} onclick */
  function toast(team, text, remedy, onclick) {
    find("#toast").hidden = false;
    find("#toast span").replaceChildren(make("bdi", {}, team), `: ${text}`);
    say(find("#toast button"), remedy);
    find("#toast button").onclick = () => {
      shield();
      find("#toast").hidden = true;
      onclick();
    };
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (find("#toast").hidden = true), TOAST_STAY);
  }

  /** @param {{id: number | null, team: string, problem: string, verdict: string, at: string}} run */
  async function undo({ id, ...run }) {
    shield();
    if (!(await act("DELETE", `/runs/${id}?was=${encodeURIComponent(run.verdict)}`))) return;
    shield();
    toast(run.team, `${run.verdict} on ${run.problem} is undone`, "Restore", () => act("POST", "/runs", run));
  }

  /** @param {number} index @param {string} problem @param {string} verdict @param {string} tag */
  async function enter(index, problem, verdict, tag) {
    const [team, clock] = [desk.teams[index].name, clockOf(index)];
    const at = time.value.trim() || clockText(Math.max(0, Math.min(clock.at, clock.duration - 1)));
    const doubt = clock.at <= 0 && !(clock.at === 0 && clock.state.running) ? "The contest has not begun." : typedTime(at) > clock.at + 1000 && `The clock is only at ${clockText(clock.at)}.`;
    if (doubt && !confirm(`${doubt} Count this run at ${at}?`)) return;
    const run = await ask("POST", "/runs", { team, problem, verdict, at, tag });
    toast(run.team, `${run.verdict} on ${run.problem} at ${run.at}`, "Undo", () => undo(run));
  }

  /** @param {number} team @param {number} problem @param {Run} [rejudged] */
  function askVerdict(team, problem, rejudged) {
    const [{ name }, { label }, buttons] = [desk.teams[team], desk.problems[problem], find(".verdicts")];
    const waiting = desk.runs.filter((run) => run.source === "entered" && run.team === team && run.problem === problem && run.verdict === "?");
    const open = rejudged ?? waiting.at(-1);
    const [tag, clock] = [newTag(), clockOf(team)];
    find("#verdicts-title").replaceChildren(make("bdi", {}, name), `, problem ${label}`);
    find("#settles").hidden = !open || Boolean(rejudged);
    say(find("#settles span"), `This is the verdict of the run at ${open?.at}`);
    settles.checked = find("#sent-at").hidden = Boolean(open);
    time.value = clock.at < clock.duration ? "" : clockText(clock.duration - 1000);
    say(find("#verdicts p"), "");
    buttons.onclick = async ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) return;
      const verdict = target.value;
      const isNew = !settles.checked || (verdict === "?" && !rejudged);
      buttons.inert = true;
      const sent = isNew ? enter(team, label, verdict, tag) : ask("POST", `/runs/${open?.id}`, { verdict, was: open?.verdict });
      // The next verdict may be for this very run, so the page must know of it first.
      await sent.then(refresh).then(close, (error) => say(find("#verdicts p"), error.message));
      buttons.inert = false;
    };
    shield();
    dialog.showModal();
  }

  function close() {
    shield();
    dialog.close();
  }

  /** @param {{name: string}} team @param {number} index */
  function teamButtons({ name }, index) {
    const buttons = desk.problems.map(({ label }, problem) => make("button", { onclick: () => askVerdict(index, problem) }, label, make("small", {})));
    return [make("h3", {}, make("bdi", {}, name), make("span", {})), make("div", { className: "problems" }, ...buttons)];
  }

  /** @param {import("./coach.js").Team} team @param {number} index */
  function showTeam({ name, rank, cells }, index) {
    const [heading, buttons] = [0, 1].map((part) => find("#teams").children[2 * index + part]);
    heading.children[1].textContent = rank === null ? "" : `rank ${rank} on the board`;
    buttons.querySelectorAll("button").forEach((button, problem) => {
      const { minute, attempts, pending } = cells[problem];
      const [kind, mark] = minute !== null ? ["solved", `✓ ${minute}`] : pending ? ["pending", `? ${pending}`] : attempts ? ["wrong", `✕ ${attempts}`] : [];
      if (kind) button.dataset.kind = kind;
      else delete button.dataset.kind;
      say(/** @type {HTMLElement} */ (button.lastElementChild), mark ?? "");
      button.ariaLabel = [name, desk.problems[problem].label, kind].filter(Boolean).join(", ");
    });
  }

  const isAhead = (/** @type {Run} */ run) => run.at_ms > desk.teams[run.team].clock.at_ms;

  /** @param {Run} run */
  function runItem(run) {
    const [team, problem, { id, verdict, at }] = [desk.teams[run.team].name, desk.problems[run.problem].label, run];
    const className = `verdict ${{ AC: "good", "?": "warn" }[verdict] ?? "bad"}`;
    const controls = id === null
      ? [make("span", { className }, verdict), make("span", { className: "quiet small" }, run.source)]
      : [
          make("button", { className, title: "Change the verdict", onclick: () => askVerdict(run.team, run.problem, run) }, verdict),
          make("button", { onclick: () => undo({ id, team, problem, verdict, at }) }, "Undo"),
        ];
    const when = make("span", { className: `small ${isAhead(run) ? "warn" : "quiet"}` }, isAhead(run) ? `${at}, to come` : at);
    return make("li", {}, when, make("bdi", { className: "grow" }, team), make("b", {}, problem), ...controls);
  }

  find("#cancel").onclick = close;
  settles.onchange = () => (find("#sent-at").hidden = settles.checked);

  return (/** @type {Desk} */ next) => {
    const { teams, problems, run_count, judge } = (desk = next);
    // Programs have a list of their own.
    const runs = next.runs.filter(({ source }) => source !== "judged");
    const names = teams.map(({ name }) => name);
    rebuild("#teams", [names, problems], () => teams.flatMap(teamButtons));
    teams.forEach(showTeam);
    rebuild("#runs", [runs, runs.filter(isAhead).length, names], () => runs.map(runItem));
    say(find("#run-count"), run_count > next.runs.length ? `${next.has_packages ? "Among the" : "The"} last ${next.runs.length} of ${run_count}` : `${runs.length || "None yet"}`);
    say(find("#runs-title"), next.has_packages ? "Other runs" : "Runs");
    for (const button of document.querySelectorAll("#teams button, #runs button")) button.toggleAttribute("disabled", next.contest.locked);
    find("#how-to-enter").hidden = next.contest.locked;
    find("#judge").hidden = !judge;
    find("#judge").dataset.state = judge?.trouble ? "trouble" : "live";
    say(find("#judge"), judge?.trouble ? "The judge is out of reach" : "Following the judge");
  };
}
