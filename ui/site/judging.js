// The coach's view of judging: the packages and the submissions.

import { find, make, parts, poll, rebuild, request, say, sentence } from "./practice.js";
import { limitsText, problemView } from "./problem.js";
import { Reports, VERDICTS, verdictView } from "./submission.js";

/**
 * @typedef {import("./submission.js").Submission} Submission
 * @typedef {{name: string, verdict: string, cpu_ms: number, is_miss?: boolean, expected: string[], not_run?: string}} Solution
 * @typedef {{label: string, package: string | null, title: string | null, state: keyof typeof STATES,
 *   limits?: import("./problem.js").Limits, notes: string[], solutions: Solution[]}} Package
 * @typedef {{trouble: string | null, languages: import("./team.js").Language[], problems: Package[], queued: number}} Judging
 */

/** The words for a package's state, and their colour. */
const STATES = {
  ready: ["ready", "good"],
  checking: ["being checked", "quiet"],
  unchecked: ["not checked", "quiet"],
  doubtful: ["in doubt", "warn"],
  broken: ["broken", "bad"],
  none: ["without a package", "warn"],
};

/** A note or an error of the server's, with its help. A path at its start keeps its letters. @param {string} text */
const prose = (text) => parts(text, "\nhelp: ").map((part) => (/^\S*[./]/.test(part) ? `${part}.` : sentence(part)).replace(/\.\.$/, ".")).join(" ");

/** @param {Solution} solution */
function solutionItem({ name, verdict, cpu_ms, is_miss, expected, not_run }) {
  const miss = is_miss ? `, where its folder says ${expected.join(" or ")}` : "";
  return make("li", {}, make("code", {}, name), " ", ...(not_run ? [`was not run: ${not_run}`] : [verdictView({ verdict }), ` in ${(cpu_ms / 1000).toFixed(2)} s${miss}`]));
}

/** Returns the function that shows a new state of the desk. @param {string} id */
export function setUpJudging(id) {
  /**
   * Packages may be slow to read, and the clock's requests must not queue behind these.
   * @param {string} method @param {string} path @param {unknown} [body]
   */
  const ask = (method, path, body) => request(method, `/contests/${id}${path}`, location.hash.slice(1), body);
  const [reports, verdict] = [new Reports(ask), find("#overrule select", HTMLSelectElement)];
  /** @type {(() => void) | undefined} */
  let refreshNow;

  /** @param {string} label */
  async function preview(label) {
    const view = await ask("GET", `/problems/${encodeURIComponent(label)}`).then(problemView, (error) => [error.message]);
    find("#preview > div").replaceChildren(...view);
    find("#preview", HTMLDialogElement).showModal();
  }

  /** @param {string} [problem] */
  async function rejudge(problem) {
    if (!confirm(`Read the packages again, and rejudge ${problem ? `problem ${problem}` : "every problem"}? Your own verdicts stay.`)) return;
    const done = (/** @type {{queued: number}} */ { queued }) => `The packages are read again. Submissions to rejudge: ${queued}.`;
    say(find("#rejudged"), await ask("POST", "/rejudge", { problem }).then(done, (error) => error.message));
    find("#rejudged").scrollIntoView({ block: "nearest" });
    refreshNow?.();
  }

  /** @param {string} path @param {unknown} [body] */
  async function change(path, body) {
    reports.complain(await ask("POST", path, body).then(() => "", (error) => error.message));
    verdict.value = "";
    refreshNow?.();
  }

  /** @param {Package} problem */
  function packageView({ label, package: name, title, state, limits, notes, solutions }) {
    const [words, className] = STATES[state];
    const odd = solutions.filter((it) => it.is_miss || it.not_run);
    const facts = [name && `from ${name}`, limits && limitsText(limits), solutions.length && `${solutions.length - odd.length} of the jury's ${solutions.length} as expected`];
    const button = (/** @type {string} */ text, /** @type {(label: string) => unknown} */ act) => make("button", { ariaLabel: `${text} ${label}`, onclick: () => act(label) }, text);
    return make("div", { className: "package" },
      make("div", { className: "buttons" },
        make("span", { className: "grow" }, make("b", {}, label), " ", make("bdi", {}, title ?? ""), " ", make("b", { className: `small ${className}` }, words)),
        limits ? button("Preview", preview) : "",
        name ? button("Rejudge", rejudge) : ""),
      make("p", { className: "quiet small" }, facts.filter(Boolean).join(" · ") || "You enter its verdicts below."),
      make("ul", { className: "small" }, ...notes.map((note) => make("li", {}, prose(note))), ...odd.map(solutionItem)));
  }

  /** @param {Judging} judging */
  function showPackages({ problems, languages }) {
    const counts = Object.entries(STATES).map(([state, words]) => ({ words, count: problems.filter((it) => it.state === state).length })).filter((it) => it.count);
    rebuild("#readiness", counts, () => counts.map(({ count, words: [text, className] }, at) => make("span", { className }, `${at ? ", " : ""}${count} ${text}`)));
    rebuild("#package-list", problems, () => problems.map(packageView));
    say(find("#languages"), `Languages: ${languages.map(({ name }) => name).join(", ") || "none is installed"}.`);
  }

  /** @param {Submission[]} all */
  function showSubmissions(all) {
    const queued = all.filter(({ state }) => state === "queued").length;
    say(find("#queue"), all.length ? `${all.length} sent, ${queued || "none"} in the queue` : "None yet");
    rebuild("#submissions", all, () => all.map((run) => reports.item(run, run.team)).reverse());
    reports.update(all);
  }

  async function refresh() {
    /** @type {Set<string>} */
    const troubles = new Set();
    // The page already says so if the server is out of reach.
    const get = (/** @type {string} */ path) => ask("GET", path).catch((error) => void (error.status && troubles.add(error.message)));
    /** @type {[Judging | undefined, Submission[] | undefined]} */
    const [judging, submissions] = await Promise.all([get("/judging"), get("/submissions")]);
    if (judging) showPackages(judging);
    if (submissions) showSubmissions(submissions);
    if (judging?.trouble) troubles.add(`Nothing can be judged here, so enter the verdicts below. ${prose(judging.trouble)}`);
    for (const { state, overruled, problem, trouble } of submissions ?? []) {
      if (state === "failed" && !overruled) troubles.add(`Problem ${problem} has runs that could not be judged.\n${prose(`${trouble}`)}`);
    }
    find("#judging-trouble").hidden = !troubles.size;
    rebuild("#judging-trouble div", [...troubles], () => [...troubles].map((text) => make("p", { className: "notice bad" }, text)));
    return judging?.queued ? 400 : 1000;
  }

  verdict.append(new Option("Another verdict…", ""), ...Object.entries(VERDICTS).map(([code, words]) => new Option(words, code)));
  find("#rejudge-all").onclick = () => rejudge();
  find("#rejudge").onclick = () => change(`/submissions/${reports.run?.id}/rejudge`);
  find("#overrule").onsubmit = (event) => {
    event.preventDefault();
    change(`/runs/${reports.run?.id}`, { verdict: verdict.value, was: reports.run?.verdict });
  };

  return (/** @type {import("./coach.js").Desk} */ { has_packages }) => {
    find("#judging").hidden = !has_packages;
    if (has_packages) refreshNow ??= poll(refresh);
  };
}
