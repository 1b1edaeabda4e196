// A problem as teams read it: its limits, its statement, its samples and its files.

import { copyButton, make } from "./practice.js";

/**
 * @typedef {{time_ms: number | null, memory_mib: number, source_kib: number, interactive: boolean, multi_pass: boolean, languages: string[]}} Limits
 * @typedef {{name: string, input: string | null, answer: string | null, interaction: string | null}} Sample
 * @typedef {{label: string, title: string, limits: Limits, html: string | null, pdf: string | null, samples: Sample[],
 *   downloads: {name: string, url: string}[]}} Problem
 */

/** @param {Limits} limits */
export const limitsText = ({ time_ms, memory_mib, source_kib, interactive, multi_pass, languages }) =>
  [
    time_ms === null ? "time limit not set yet" : `time limit ${time_ms / 1000}\u00a0s`,
    `memory ${memory_mib}\u00a0MiB`,
    `source ${source_kib}\u00a0KiB`,
    interactive && "interactive",
    multi_pass && "multi-pass",
    languages.length && `only in ${languages.join(", ")}`,
  ].filter(Boolean).join(" · ");

/** Text under a heading, with a button that copies it. Nothing if there is no text. @param {string} title @param {...(Node | string | null | undefined)} parts */
export function listing(title, ...parts) {
  if (parts.every((part) => part === null || part === undefined)) return "";
  const text = make("pre", { tabIndex: 0 }, ...parts.map((part) => part ?? ""));
  return make("div", { className: "listing" }, make("div", { className: "head" }, make("h3", {}, title), copyButton(text, title)), text);
}

/** A line begins with < for the judge or > for the program, and --- parts the passes. @param {string} title @param {string} log */
function conversation(title, log) {
  const line = (/** @type {string} */ text) => {
    const [className, speaker] = { "<": ["read", "You read: "], ">": ["written", "You write: "] }[text[0]] ?? [];
    if (!speaker) return make("p", { className: "quiet small" }, text.trim() === "---" ? "Next pass" : text);
    return make("pre", { className }, make("span", { className: "skip" }, speaker), text.slice(1));
  };
  const head = make("div", { className: "head" }, make("h3", {}, "You read"), make("h3", {}, title), make("h3", {}, "You write"));
  return make("div", { className: "listing conversation" }, head, ...log.trimEnd().split("\n").map(line));
}

/** @param {Sample} sample @param {number} index */
const sampleView = ({ input, answer, interaction }, index) =>
  interaction === null
    ? make("div", { className: "listings" }, listing(`Sample input ${index + 1}`, input), listing(`Sample output ${index + 1}`, answer))
    : conversation(`Sample interaction ${index + 1}`, interaction);

/** @param {Problem} problem */
function statementView({ html, pdf }) {
  // The server has cleaned it, and the page's policy lets no script in it run.
  if (html !== null) return make("div", { className: "statement", innerHTML: html });
  if (!pdf) return make("p", { className: "notice" }, "This problem's package has no statement. The coach may have it on paper.");
  // A phone's browser shows no PDF within a page.
  const link = make("p", {}, make("a", { href: pdf, target: "_blank" }, "Open the statement"));
  return navigator.pdfViewerEnabled ? make("iframe", { className: "pdf", title: "Statement", src: `${pdf}#navpanes=0&view=FitH` }) : link;
}

/** @param {string} label @param {string | null} title */
export const problemHeading = (label, title) => make("h2", { className: "problem-title" }, label, title ? " · " : "", make("bdi", {}, title ?? ""));

/** @param {Problem} problem */
export function problemView(problem) {
  const { label, title, limits, pdf, samples, downloads } = problem;
  const files = downloads.map(({ name, url }) => make("li", {}, make("a", { href: url, download: name }, name)));
  return [
    make("div", { className: "head" }, problemHeading(label, title), pdf ? make("a", { href: pdf, target: "_blank" }, "PDF") : ""),
    make("p", { className: "quiet small" }, limitsText(limits)),
    statementView(problem),
    ...samples.map(sampleView),
    ...(files.length ? [make("h3", {}, "Downloads"), make("ul", { className: "chips" }, ...files)] : []),
  ];
}
