// What the pages of a practice share: elements, the clock, and requests with a key.

import { BASE } from "./base-path.js";

/**
 * @typedef {"waiting" | "open" | "frozen" | "revealing" | "final"} Stage
 * @typedef {{at_ms: number, running: boolean, speed: number}} ClockState
 */

/**
 * An element that the page's template is known to have.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [type]
 * @returns {T}
 */
export function find(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {...(Node | string)} children Strings stay text.
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Leaves equal text alone, so that a screen reader does not repeat it. @param {HTMLElement} element @param {string} text */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** The server's clock, carried on between its messages. The device's date plays no part. */
export class Clock {
  /** @type {ClockState} */
  state = { at_ms: 0, running: false, speed: 1 };
  duration = 0;
  #heard = 0;

  /** @param {ClockState} state */
  set(state) {
    this.state = state;
    this.#heard = performance.now();
    return this;
  }

  /** Milliseconds since the start; negative before a scheduled one. */
  get at() {
    const { at_ms, running, speed } = this.state;
    const rate = !running ? 0 : at_ms < 0 ? 1 : speed;
    return Math.min(at_ms + (performance.now() - this.#heard) * rate, this.duration);
  }

  /** Milliseconds until the start, or else the end, rounded up to a second. */
  get countdown() {
    const { at } = this;
    return Math.ceil((at < 0 ? -at : this.duration - at) / 1000) * 1000;
  }
}

export class Refusal extends Error {
  /** @param {string} message @param {number} status 0 if the server was not reached. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** The key in a coach's link, or the text itself if it is no link. @param {string} text */
export const keyIn = (text) => text.trim().replace(/^https?:\/\/[^#]*#/, "");

/**
 * @param {string} method
 * @param {string} path Below /api/v1.
 * @param {string} key
 * @param {unknown} [body] A file, a form with files, or what is to be JSON.
 * @returns {Promise<any>}
 */
export async function request(method, path, key, body) {
  if (/[^!-~]/.test(key)) throw new Refusal("This is not the key or the token.", 401);
  const isFile = body instanceof File || body instanceof FormData;
  const reply = await fetch(`${BASE}/api/v1${path}`, {
    method,
    headers: key ? { Authorization: `Bearer ${key}` } : {},
    body: isFile ? body : JSON.stringify(body),
    signal: isFile ? null : AbortSignal.timeout(30_000),
  }).catch(() => {
    throw new Refusal("The server does not answer. Check that it is running.", 0);
  });
  const answer = await reply.json().catch(() => null);
  if (reply.ok) return answer;
  const [cause, help] = `${answer?.error ?? `the server answered with status ${reply.status}`}`.split("\nhelp: ");
  // A person who filled in a form has no use for the place in its JSON, or for an example of it.
  const parts = [cause.replace(/ at line \d+ column \d+$/, ""), ...(help && !help.startsWith("send JSON") ? [help] : [])];
  throw new Refusal(parts.map(sentence).join(" "), reply.status);
}

/** @param {string} text */
export const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/** A moment in the device's own zone. @param {string} moment */
export const dateText = (moment) => new Date(moment).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A moment as a field for a date and time holds it. @param {string | number} moment */
export function localMoment(moment) {
  const date = new Date(moment);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** The parts of a text that are not empty. @param {string} text @param {string} separator */
export const parts = (text, separator) => text.split(separator).map((part) => part.trim()).filter(Boolean);

/** Where the form for a new contest leaves its notes for the coach's page. @param {string | number} id */
export const notesKey = (id) => `${BASE}notes of contest ${id}`;

/** The step of a reveal that a key or a clicker asks for. @param {KeyboardEvent} event */
export function stepOf(event) {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (isTyping || event.altKey || event.repeat) return undefined;
  return { ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back" }[event.key];
}

/** A time as a coach types it, in milliseconds; NaN if it is none. @param {string} text */
export function typedTime(text) {
  const [hours, minutes, seconds = 0] = text.includes(":") ? text.split(":").map(Number) : [0, Number(text)];
  return ((hours * 60 + minutes) * 60 + seconds) * 1000;
}

/** A small number alone would be minutes, where a person may mean hours. @param {string} what @param {string} text */
export function checkSpan(what, text) {
  if (/^0*[1-9]$/.test(text.trim())) {
    const count = Number(text);
    throw new Error(`Is a ${what} of ${count} in hours or in minutes? Write ${count}:00 or 0:0${count}.`);
  }
}

let shieldTimer = 0;
/** Lets no tap through for a moment. */
export function shield() {
  document.body.classList.add("shielded");
  clearTimeout(shieldTimer);
  shieldTimer = setTimeout(() => document.body.classList.remove("shielded"), 400);
}

const signatures = new Map();
/** Rebuilding what has not changed would swallow a tap. @param {string} selector @param {unknown} data @param {() => Node[]} build */
export function rebuild(selector, data, build) {
  const signature = JSON.stringify(data);
  if (signatures.get(selector) !== signature) find(selector).replaceChildren(...build());
  signatures.set(selector, signature);
}

/** If a reply is lost and the request is sent again, its tag makes it the same run. */
export const newTag = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Copies what an element shows. The clipboard's own API is missing on plain HTTP. @param {HTMLElement} element @param {string} what */
export function copyButton(element, what) {
  const button = make("button", { className: "copy", ariaLabel: `Copy ${what}` }, "Copy");
  button.onclick = async () => {
    getSelection()?.selectAllChildren(element);
    const isCopied = (await navigator.clipboard?.writeText(`${element.textContent}`).then(() => true, () => false)) || document.execCommand("copy");
    if (isCopied) getSelection()?.removeAllRanges();
    say(button, isCopied ? "Copied" : "Selected");
    setTimeout(() => say(button, "Copy"), 1500);
  };
  return button;
}

/** A link within the page would otherwise put its target in the place of the key. */
export function keepKeyInAddress() {
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='#']");
    if (!link) return;
    event.preventDefault();
    const target = document.getElementById(`${link.getAttribute("href")}`.slice(1));
    target?.scrollIntoView();
    target?.focus({ preventScroll: true });
  });
}

/**
 * Takes steps, one at a time, while the page is in sight. Returns a function that brings the next one forward.
 * @param {() => Promise<number>} step It gives the milliseconds until the next.
 */
export function poll(step) {
  let wake = () => {};
  (async () => {
    for (;;) {
      const woken = new Promise((resume) => (wake = () => resume(0)));
      const pause = document.hidden ? 60_000 : await step();
      await Promise.race([woken, new Promise((resume) => setTimeout(resume, pause))]);
    }
  })();
  document.addEventListener("visibilitychange", () => wake());
  return () => wake();
}
