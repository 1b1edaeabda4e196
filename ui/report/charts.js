// Makes the replay's charts follow the clock, and draws the ranks of the teams that the reader chose.

/** The side of the viewBox in which lines are drawn. */
const GRID = 1000;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @param {string} selector */
const all = (selector) => [...document.querySelectorAll(selector)];

/** The scale is logarithmic where most of the ranks would be squeezed at the top. @param {number[]} ranks */
function rankAxis(ranks) {
  ranks.sort((a, b) => a - b);
  const best = ranks[0] ?? 1;
  const worst = Math.max(best + 1, ranks.at(-1) ?? 1);
  const [scale, unscale] = ranks[ranks.length >> 1] * 8 < worst ? [Math.log, Math.exp] : [Number, Number];
  const span = scale(worst) - scale(best);
  return {
    heightOf: (/** @type {number} */ rank) => (scale(rank) - scale(best)) / span,
    ticks: [...new Set([0, 1, 2, 3].map((thirds) => Math.round(unscale(scale(best) + (span * thirds) / 3))))],
  };
}

export class Charts {
  /** @type {Map<number, number[]>} */
  #ranks = new Map();
  #covers = all(".future");
  #counts = all(".panels .solvers");
  #firsts = all(".panels .first");
  #recording;

  /** @param {import("./recording.js").Recording} recording */
  constructor(recording) {
    this.#recording = recording;
  }

  /** @param {number[]} teams */
  choose(teams) {
    this.#ranks = new Map(teams.map((team) => [team, this.#ranks.get(team) ?? this.#recording.ranksOf(team, GRID)]));
    const { heightOf, ticks } = rankAxis([...this.#ranks.values()].flat().filter(Boolean));

    const lines = [...this.#ranks.values()].map((line) => {
      const steps = line.map((rank, x) => {
        const y = Math.round(heightOf(rank) * GRID);
        return !rank || rank === line[x - 1] ? "" : line[x - 1] ? `H${x + 1}V${y}` : `M${x + 1} ${y}`;
      });
      return shape("path", { class: "line", d: line.at(-1) ? `${steps.join("")}H${GRID}` : "" });
    });
    const rules = ticks.flatMap((rank) => {
      const y = `${heightOf(rank) * 100}%`;
      return [shape("line", { class: "rule", x2: "100%", y1: y, y2: y }), shape("text", { class: "rank-label", x: -8, y }, `${rank}`)];
    });
    const legend = teams.map((team) => {
      const [item, name, rank] = ["li", "bdi", "b"].map((tag) => document.createElement(tag));
      name.textContent = this.#recording.teams[team].name;
      item.append(shape("svg", { "aria-hidden": "true" }, shape("line", { class: "line", x2: "100%" })), name, rank);
      return item;
    });
    document.getElementById("rank-lines")?.replaceChildren(...lines);
    document.getElementById("rank-ticks")?.replaceChildren(...rules);
    document.getElementById("legend")?.replaceChildren(...legend);
  }

  /** Hides what has yet to happen. @param {number} time */
  show(time) {
    const recording = this.#recording;
    const now = (time / recording.data.end) * 100;
    for (const cover of this.#covers) {
      cover.setAttribute("x", `${now}%`);
      cover.setAttribute("width", `${now < 100 ? 101 - now : 0}%`);
    }
    recording.solvers.forEach((solvers, problem) => {
      this.#counts[problem].textContent = `${solvers}`;
      this.#firsts[problem].classList.toggle("to-come", !solvers && now < 100);
    });
    const teams = [...this.#ranks.keys()];
    all("#legend b").forEach((rank, at) => (rank.textContent = `${recording.rankOf(teams[at])}`));
  }
}
