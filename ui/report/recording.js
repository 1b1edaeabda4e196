// Plays back what recording.rs wrote. Scores come ready-made as levels, so ranking is only counting.
//
// The state depends on the time alone. Seeking costs the solves passed over, and a counting sort.

/**
 * @typedef {{wait: number[], team: number[], problem: number[], attempts: number[]}} Changes
 * @typedef {object} Data
 * @property {number} end
 * @property {import("./board.js").Problem[]} problems
 * @property {[string, string | null, string | null][]} teams
 * @property {number[]} pinned
 * @property {{solved: number[], penalty: string[]}} levels
 * @property {Changes & {first: number[], level: number[], rank: number[]}} solves
 * @property {number} settled_at
 * @property {[team: number, level: number][]} adjusted
 * @property {Changes & {pending: number[], kind: number[]}} tries
 */

/** A list of changes in time order, and how many of them have happened. */
class Track {
  done = 0;

  /** @param {Changes} changes @param {number} teams */
  constructor({ wait, team }, teams) {
    this.time = new Float64Array(wait.length);
    /** Each change leads to its team's change before, or to -1. */
    this.previous = new Int32Array(wait.length);
    /** Each team's last change that has happened, or -1. */
    this.latest = new Int32Array(teams).fill(-1);
    this.team = team;
    for (let at = 0, time = 0; at < wait.length; at++) this.time[at] = time += wait[at];
  }

  /** Tells whether anything changed. @param {number} time @param {(at: number, sign: number) => void} [passing] */
  seek(time, passing) {
    const from = this.done;
    for (; this.done < this.time.length && this.time[this.done] <= time; this.done++) {
      this.previous[this.done] = this.latest[this.team[this.done]];
      this.latest[this.team[this.done]] = this.done;
      passing?.(this.done, 1);
    }
    while (this.done > 0 && this.time[this.done - 1] > time) {
      this.done--;
      this.latest[this.team[this.done]] = this.previous[this.done];
      passing?.(this.done, -1);
    }
    return this.done !== from;
  }
}

export class Recording {
  #isSettled = false;
  /** @param {string} base64 */
  static async decode(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Recording(await new Response(stream).json());
  }

  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    this.teams = data.teams.map(([name, affiliation, mark]) => ({ name, affiliation, mark }));
    this.solves = new Track(data.solves, this.teams.length);
    this.tries = new Track(data.tries, this.teams.length);
    this.solvers = new Int32Array(data.problems.length);
    this.startLevel = data.levels.solved.length - 1;
    this.levelOf = new Int32Array(this.teams.length).fill(this.startLevel);
    /** Teams, best first. */
    this.order = Int32Array.from(this.teams.keys());
    /** For each level, where its teams begin in the order. */
    this.ahead = new Int32Array(this.startLevel + 1);
  }

  /** Tells whether the board changed. @param {number} time */
  seek(time) {
    const { team, problem, level } = this.data.solves;
    const levelAfterSolves = (/** @type {number} */ own) => level[this.solves.latest[own]] ?? this.startLevel;
    let hasMoved = this.solves.seek(time, (at, sign) => {
      // A disqualified team stays where it started.
      if (level[at] < this.startLevel) this.solvers[problem[at]] += sign;
      this.levelOf[team[at]] = levelAfterSolves(team[at]);
    });
    if (this.#isSettled !== time >= this.data.settled_at) {
      this.#isSettled = !this.#isSettled;
      for (const [own, official] of this.data.adjusted) this.levelOf[own] = this.#isSettled ? official : levelAfterSolves(own);
      hasMoved = true;
    }
    if (hasMoved) this.#sort();
    return this.tries.seek(time) || hasMoved;
  }

  #sort() {
    const { ahead, levelOf, order } = this;
    ahead.fill(0);
    for (let team = 0; team < levelOf.length; team++) ahead[levelOf[team]]++;
    for (let level = 1; level < ahead.length; level++) ahead[level] += ahead[level - 1];
    for (let team = levelOf.length - 1; team >= 0; team--) order[--ahead[levelOf[team]]] = team;
  }

  /** @param {number} team */
  rankOf(team) {
    return this.ahead[this.levelOf[team]] + 1;
  }

  /** @param {number} team @returns {import("./board.js").Row} */
  rowOf(team) {
    const { solves, tries, levels, problems } = this.data;
    /** @type {(import("./board.js").Cell | null)[]} */
    const cells = problems.map(() => null);
    for (let at = this.solves.latest[team]; at >= 0; at = this.solves.previous[at]) {
      const minute = Math.floor(this.solves.time[at] / 60_000);
      cells[solves.problem[at]] = { minute, attempts: solves.attempts[at], pending: 0, first: solves.first[at] === 1 };
    }
    for (let at = this.tries.latest[team]; at >= 0; at = this.tries.previous[at]) {
      cells[tries.problem[at]] ??= { minute: null, attempts: tries.attempts[at], pending: tries.pending[at], first: false };
    }
    const level = this.levelOf[team];
    return { rank: this.rankOf(team), solved: levels.solved[level], penalty: levels.penalty[level], cells };
  }

  /**
   * The newest solves and pending runs, and the wrong tries of some teams. Untimed tries are no news.
   * @param {number} most
   * @param {Set<number>} watched
   */
  news(most, watched) {
    const { solves, tries } = this.data;
    /** @type {{key: number, time: number, team: number, problem: number, kind: import("./board.js").Kind, rank?: number}[]} */
    const news = [];
    for (let at = this.solves.done - 1; at >= 0 && news.length < most; at--) {
      const [time, team, problem] = [this.solves.time[at], solves.team[at], solves.problem[at]];
      news.push({ key: at, time, team, problem, kind: solves.first[at] ? "first" : "solved", rank: solves.rank[at] });
    }
    const since = news.length < most ? -Infinity : news[most - 1].time;
    for (let at = this.tries.done - 1; at >= 0 && news.length < 2 * most && this.tries.time[at] >= since; at--) {
      const [time, team, problem] = [this.tries.time[at], tries.team[at], tries.problem[at]];
      if (tries.kind[at] === 2) news.push({ key: ~at, time, team, problem, kind: "pending" });
      if (tries.kind[at] === 1 && watched.has(team)) news.push({ key: ~at, time, team, problem, kind: "wrong" });
    }
    return news.sort((a, b) => b.time - a.time).slice(0, most);
  }

  /**
   * A team's rank at the end of each of `count` equal parts of the contest, or 0 before its first solve.
   * @param {number} own
   * @param {number} count
   */
  ranksOf(own, count) {
    const { team, level } = this.data.solves;
    const levelOf = new Int32Array(this.teams.length).fill(this.startLevel);
    const recount = () => levelOf.reduce((sum, other) => sum + Number(other < levelOf[own]), 0);
    let [at, ahead] = [0, 0];
    return Array.from({ length: count }, (_, part) => {
      for (; at < team.length && this.solves.time[at] <= (this.data.end * (part + 1)) / count; at++) {
        if (level[at] < levelOf[own] && levelOf[own] <= levelOf[team[at]]) ahead++;
        levelOf[team[at]] = level[at];
        if (team[at] === own) ahead = recount();
      }
      if (part === count - 1) {
        for (const [other, official] of this.data.adjusted) levelOf[other] = official;
        ahead = recount();
      }
      return levelOf[own] === this.startLevel ? 0 : ahead + 1;
    });
  }
}
