// The public standings, put together from the messages of a contest's event stream.

/**
 * @typedef {import("./practice.js").Stage} Stage
 * @typedef {[team: number, problem: number]} Spot
 * @typedef {0 | [minute: number | null, attempts: number, pending: number, first: number]} Cell
 * @typedef {[team: number, position: number, tied: number, solved: number, penalty: string, cells: Cell[]]} Row
 * @typedef {{title: string, duration_ms: number, freeze_ms: number | null, first_own_team: number, own_teams: number[],
 *   problems: [label: string, title: string | null, code: string | null][],
 *   teams: [name: string, affiliation: string | null, mark: string | null][]}} Field
 * @typedef {{field?: Field, rows: Row[], stage: Stage, solvers: number[], has_untimed_tries: boolean, is_looking_back: boolean,
 *   ticker: [team: number, problem: number, time: string | null, kind: import("./board.js").Kind][],
 *   reveal: {last: Spot | null, next: Spot | null, left: number}}} Message
 */

const STAGE_WORDS = { waiting: "Not started", open: "Running", frozen: "Frozen", revealing: "Time is up", final: "Final standings" };

/** @param {Stage} stage @param {boolean} isRunning */
export const stageText = (stage, isRunning) => (stage === "open" && !isRunning ? "Paused" : STAGE_WORDS[stage]);

/** A field as a board takes it. @param {Field} field */
export const boardField = ({ problems, teams }) => ({
  problems: problems.map(([label, title]) => ({ label, title })),
  teams: teams.map(([name, affiliation, mark]) => ({ name, affiliation, mark })),
});

export class Standings {
  /** By team. @type {Row[]} */
  #rows = [];
  /** The teams, best first. @type {number[]} */
  order = [];
  /** By team. */
  ranks = new Int32Array();

  /** The rows that were sent take their positions, and the others keep their order around them. @param {Message} message */
  take({ field, rows: sent }) {
    if (field) [this.#rows, this.order] = [[], []];
    const moved = new Map(sent.map((row) => [row[1], row[0]]));
    const isSent = new Set(moved.values());
    const others = this.order.filter((team) => !isSent.has(team));
    for (const row of sent) this.#rows[row[0]] = row;
    let next = 0;
    const order = Array.from({ length: others.length + sent.length }, (_, position) => moved.get(position) ?? others[next++]);
    const ranks = new Int32Array(order.length);
    order.forEach((team, position) => (ranks[team] = this.#rows[team][2] ? ranks[order[position - 1]] : position + 1));
    return Object.assign(this, { order, ranks });
  }

  rowOf = (/** @type {number} */ team) => {
    const [, , , solved, penalty, sent] = this.#rows[team];
    const cells = sent.map((cell) => (cell ? { minute: cell[0], attempts: cell[1], pending: cell[2], first: cell[3] > 0 } : null));
    return { rank: this.ranks[team], solved, penalty, cells };
  };
}
