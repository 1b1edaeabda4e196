// Finds teams by parts of their names and affiliations.

/** @type {Record<string, string>} */
const PLAIN_LETTERS = { æ: "ae", đ: "d", ð: "d", ħ: "h", ı: "i", ł: "l", ø: "o", œ: "oe", ß: "ss", þ: "th", ς: "σ" };
const IGNORED_MARKS = /[\u0300-\u036f]|[\u05b0-\u05c2]|[\u064b-\u065f]|\ufe0f/g;

/** The twin of `search_key` in src/base/names.rs. One fixture tests both. @param {string} text */
export function searchKey(text) {
  const unmarked = text.normalize("NFKD").toLowerCase().replace(IGNORED_MARKS, "");
  return unmarked.replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter).trim().normalize();
}

export class TeamSearch {
  #teams;
  /** Each team's name and affiliation, from the first search on. @type {string[][] | undefined} */
  #keys;

  /** @param {import("./board.js").Team[]} teams */
  constructor(teams) {
    this.#teams = teams;
  }

  /**
   * Which teams have every word, and the best of them: the first with that very name, else with that
   * name but for its accents, else the first of all. Nothing, if nothing is typed.
   * @param {string} typed
   * @param {import("./board.js").Order} order
   */
  find(typed, order) {
    if (!typed.trim()) return undefined;
    const keys = (this.#keys ??= this.#teams.map(({ name, affiliation }) => [name, affiliation ?? ""].map(searchKey)));
    const key = searchKey(typed);
    const words = key.split(/\s+/);
    const matches = keys.map((texts) => key !== "" && words.every((word) => texts.some((text) => text.includes(word))));
    const found = [...order].filter((team) => matches[team]);
    const whole = found.filter((team) => keys[team][0] === key);
    const spelling = (/** @type {string} */ name) => name.trim().normalize().toLowerCase();
    const best = whole.find((team) => spelling(this.#teams[team].name) === spelling(typed)) ?? whole[0] ?? found[0];
    return { matches, count: found.length, best: found.length ? best : null };
  }
}
