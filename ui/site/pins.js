// The ghosts that are pinned in a room, which the browser keeps.

import { BASE } from "./base-path.js";

export class Pins {
  #key;
  /** Each has a number and a name, since names repeat, and another database has the same numbers. @type {Set<string>} */
  #pins = new Set();

  /** @param {string} contest */
  constructor(contest) {
    this.#key = `${BASE}pins of contest ${contest}`;
    try {
      this.#pins = new Set(JSON.parse(localStorage.getItem(this.#key) ?? "[]"));
    } catch {
      // A browser may forbid storage.
    }
  }

  /** @param {number} team @param {string} name */
  has(team, name) {
    return this.#pins.has(`${team} ${name}`);
  }

  /** @param {number} team @param {string} name */
  toggle(team, name) {
    if (!this.#pins.delete(`${team} ${name}`)) this.#pins.add(`${team} ${name}`);
    try {
      localStorage.setItem(this.#key, JSON.stringify([...this.#pins]));
    } catch {
      // The pins then last as long as the page.
    }
  }
}
