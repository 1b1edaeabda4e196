// A submission as a row of a list, and its report in a dialog. The server decides how much of it one may see.

import { find, make, say } from "./practice.js";
import { listing } from "./problem.js";

/**
 * @typedef {{id: number, team: string, problem: string, verdict: string, at: string, upsolve: boolean, language: string, filename: string,
 *   overruled: boolean, state: "queued" | "done" | "failed", cpu_ms?: number, memory_kb?: number, trouble?: string | null}} Submission
 * @typedef {{input: string | null, answer: string | null, output: string | null, errors: string, reason: string}} Shown
 * @typedef {{test: string, verdict: string, cpu_ms: number, memory_kb: number, reason: string}} Test
 * @typedef {Submission & {source: string, compiler?: string, failure?: {test: string, shown: Shown} | null, tests?: Test[]}} Report
 */

/** @type {Record<string, string>} */
export const VERDICTS = {
  AC: "Accepted",
  WA: "Wrong answer",
  TLE: "Time limit",
  MLE: "Memory limit",
  OLE: "Output limit",
  RTE: "Runtime error",
  CE: "Compile error",
  FREE: "Does not count",
};

/** @param {{verdict: string, state?: string}} run */
export function verdictView({ verdict, state }) {
  const waiting = state === "queued" ? "Judging…" : "Not judged yet";
  const text = verdict === "?" ? waiting : `${VERDICTS[verdict] ?? verdict}${state === "queued" ? ", rejudging…" : ""}`;
  return make("b", { className: { AC: "good", "?": "warn", FREE: "quiet" }[verdict] ?? "bad" }, text);
}

/** @param {{cpu_ms?: number, memory_kb?: number}} run */
const costText = ({ cpu_ms = 0, memory_kb }) => (memory_kb ? `${(cpu_ms / 1000).toFixed(2)}\u00a0s, ${Math.ceil(memory_kb / 1024)}\u00a0MiB` : "");

/** @param {Submission} run */
const remarksText = (run) =>
  [run.upsolve ? "upsolving" : run.at, run.language, costText(run), run.overruled && "the coach's verdict", run.state === "failed" && "judging failed"]
    .filter(Boolean).join(" · ");

/** @param {{problem: string, verdict: string}} run @param {string} remarks @param {string} [team] */
export const runParts = (run, remarks, team) => [
  make("b", { className: "label" }, run.problem),
  make("span", { className: "grow" }, make("bdi", {}, team ?? ""), " ", make("small", { className: "quiet" }, remarks)),
  verdictView(run),
];

/** Marks the lines whose words differ from those of the other text. @param {string | null} text @param {string | null} other */
function marked(text, other) {
  if (text === null || other === null) return [text];
  const words = (line = "") => line.trim().split(/\s+/).join(" ");
  const others = other.split("\n");
  return text.split(/(?<=\n)/).map((line, at) => (words(line) === words(others[at]) ? line : make("mark", {}, line)));
}

/** @param {{test: string, shown: Shown}} failure */
const failureView = ({ test, shown: { input, answer, output, errors, reason } }) => [
  make("p", { className: "notice" }, `It fails on ${test}${reason ? `: ${reason}` : "."}`),
  make("div", { className: "listings" }, listing("Input", input), listing("Sample output", ...marked(answer, output)), listing("Its output", ...marked(output, answer))),
  listing("Standard error", errors || null),
];

/** @param {Test} test */
const testItem = (test) =>
  make("li", {}, make("span", { className: "grow" }, test.test, " ", make("small", { className: "quiet" }, costText(test)), make("p", { className: "small" }, test.reason)), verdictView(test));

/** @param {Report} report */
function reportView(report) {
  const { state, trouble, compiler, failure, tests, filename, source } = report;
  const fault = trouble ?? "The judge has failed, through no fault of yours. The run keeps its time, and the coach has been told.";
  return [
    make("p", {}, verdictView(report), " ", make("span", { className: "quiet" }, remarksText(report))),
    state === "failed" ? make("p", { className: "notice" }, fault) : "",
    listing("Compiler messages", compiler || null),
    ...(failure ? failureView(failure) : []),
    ...(tests?.length ? [make("h3", {}, "Tests, up to the one that decided"), make("ul", { className: "rows tests", tabIndex: 0 }, ...tests.map(testItem))] : []),
    listing(filename, source),
  ];
}

/** The dialog, which keeps up with its submission. */
export class Reports {
  /** The one that was opened last. @type {Submission | undefined} */
  run;
  #dialog = find("#submission", HTMLDialogElement);
  #ask;

  /** @param {(method: string, path: string) => Promise<any>} ask */
  constructor(ask) {
    this.#ask = ask;
  }

  /** A row that opens it. @param {Submission} run @param {string} [team] */
  item(run, team) {
    const onclick = () => {
      find("#submission-title").replaceChildren(make("bdi", {}, run.team), `, problem ${run.problem}`);
      find("#report").replaceChildren();
      this.complain("");
      this.#dialog.showModal();
      this.#load(run);
    };
    return make("li", {}, make("button", { className: "run", onclick }, ...runParts(run, remarksText(run), team)));
  }

  /** @param {Submission[]} all */
  update(all) {
    const now = this.#dialog.open && all.find(({ id }) => id === this.run?.id);
    if (now && JSON.stringify(now) !== JSON.stringify(this.run)) this.#load(now);
  }

  /** @param {string} message */
  complain(message) {
    say(find("#submission > [role=alert]"), message);
  }

  /** @param {Submission} run */
  #load(run) {
    this.run = run;
    this.#ask("GET", `/submissions/${run.id}`).then(
      (report) => this.run === run && find("#report").replaceChildren(...reportView(report)),
      (error) => this.complain(error.message),
    );
  }
}
