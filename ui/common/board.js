// A scoreboard and a ticker. They draw what they are given, and never score.
//
// Only the rows in sight exist, so a draw costs one pass over the order and a screenful of cells.

/**
 * @typedef {{label: string, title?: string | null}} Problem
 * @typedef {{name: string, affiliation?: string | null, mark?: string | null}} Team
 * @typedef {{minute: number | null, attempts: number, pending: number, first: boolean}} Cell
 * @typedef {{rank: number, solved: number, penalty: string, cells: (Cell | null)[]}} Row
 * @typedef {number[] | Int32Array | Uint32Array} Order
 * @typedef {"solved" | "first" | "wrong" | "pending"} Kind
 * @typedef {{key: string | number, time: string, name: string, label: string, kind: Kind,
 *   pinned?: boolean, rank?: number | null}} Entry
 */

const SLIDE = { duration: 700, easing: "cubic-bezier(.3, 0, .2, 1)" };
const SPARE_ROWS = 2;
/** Browsers cut off an element that is much taller, so a longer list scrolls faster instead. */
const TALLEST = 8e6;
/** The part of the rows in sight that pinned teams may take, and the part if that shows them all. */
const [STRIP_SHARE, WHOLE_STRIP_SHARE] = [1 / 2, 2 / 3];
/** Rows get this low, in em, where the pinned teams or the fewest useful rows would not fit. */
const [DENSE_ROW, FEWEST_ROWS] = [1.5, 6];
/** Widths in em: all but the cells of a one-line row, and a cell with and without words. */
const [LEAD_WIDTH, WORDY_CELL, NARROWEST_CELL] = [21, 2.9, 1.65];
const MOST_CELL_LINES = 3;

const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
const clamp = (/** @type {number} */ value, /** @type {number} */ low, /** @type {number} */ high) =>
  Math.max(low, Math.min(high, value));

/** Adds a child. @param {Element} parent @param {string} tag @param {string} className @param {string} [role] */
function add(parent, tag, className, role) {
  const child = parent.appendChild(document.createElement(tag));
  if (className) child.className = className;
  if (role) child.setAttribute("role", role);
  return child;
}

/** Changing a text node is much cheaper to lay out than replacing it. @param {Element} element @param {string} text */
function write(element, text) {
  const node = element.firstChild;
  if (!node || !text) element.textContent = text;
  else if (node.nodeValue !== text) node.nodeValue = text;
}

/**
 * Puts children in order, leaving alone those that already are, and the one with the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
function arrange(parent, children) {
  const fixed = Math.max(0, children.findIndex((child) => child === document.activeElement));
  if (children.length && !children[fixed].parentNode) parent.prepend(children[fixed]);
  for (let at = fixed - 1; at >= 0; at--) {
    if (children[at].nextSibling !== children[at + 1]) children[at + 1].before(children[at]);
  }
  for (let at = fixed + 1; at < children.length; at++) {
    if (children[at].previousSibling !== children[at - 1]) children[at - 1].after(children[at]);
  }
}

/** A cell's kind, large text, small text and spoken text. @param {Cell | null} cell */
function wording(cell) {
  if (!cell || (cell.minute === null && !cell.attempts && !cell.pending)) return ["", "", "", "not tried"];
  const { minute, attempts, pending, first } = cell;
  const count = minute === null && attempts && pending ? `${attempts}+${pending}` : `${attempts || pending}`;
  const tries = `${count} ${count === "1" ? "try" : "tries"}`;
  if (minute !== null) {
    return [first ? "first" : "solved", `${minute}`, count, `solved${first ? " first" : ""} in minute ${minute}, ${tries}`];
  }
  return pending ? ["pending", "?", count, `${tries}, ${pending} pending`] : ["wrong", "✕", count, `unsolved, ${tries}`];
}

/** The elements of one row. A line that scrolls out of sight is used again for another team. */
class Line {
  /** @param {Problem[]} problems @param {boolean} isHeader */
  constructor(problems, isHeader = false) {
    const role = isHeader ? "columnheader" : "gridcell";
    this.element = add(document.createElement("div"), "div", "board-row", "row");
    this.element.remove();
    this.rank = add(this.element, "div", "board-rank", role);
    this.who = add(this.element, "div", "board-team", isHeader ? role : "rowheader");
    this.name = add(this.who, "bdi", "board-name");
    this.affiliation = add(this.who, "bdi", "board-affiliation");
    this.solved = add(this.element, "div", "board-solved", role);
    this.penalty = add(this.element, "div", "board-penalty", role);
    const cells = add(this.element, "div", "board-cells");
    this.cells = problems.map(({ label }) => {
      const element = add(cells, "div", "board-cell", role);
      element.dataset.label = label;
      const [large, small] = [add(element, "b", ""), add(element, "small", "")];
      large.after(" ");
      return { element, large, small, spoken: "" };
    });
    this.team = -1;
    this.place = -1;
    /** @type {Animation | undefined} */
    this.slide = undefined;
  }

  /** @param {number} index @param {Team} team @param {Row} row @param {boolean} flash */
  show(index, team, row, flash) {
    const isNew = this.team !== index;
    if (isNew) {
      this.team = index;
      this.element.dataset.team = `${index}`;
      const affiliation = team.affiliation === team.name ? "" : team.affiliation;
      write(this.name, team.name);
      write(this.affiliation, [team.mark, affiliation].filter(Boolean).join(" · "));
      this.who.title = [team.name, this.affiliation.textContent].filter(Boolean).join("\n");
      this.element.classList.toggle("unofficial", Boolean(team.mark));
    }
    write(this.rank, `${row.rank}`);
    write(this.solved, `${row.solved}`);
    write(this.penalty, row.penalty);
    this.cells.forEach((cell, problem) => {
      const [kind, large, small, spoken] = wording(row.cells[problem]);
      if (cell.spoken === spoken) return;
      cell.spoken = cell.element.ariaLabel = spoken;
      if (cell.element.dataset.kind !== kind) cell.element.dataset.kind = kind;
      write(cell.large, large);
      write(cell.small, small);
      cell.large.classList.toggle("long", large.length > 3);
      cell.small.classList.toggle("one", small === "1");
      if (flash && !isNew) cell.element.animate({ scale: [1, 1.3, 1], filter: ["brightness(1.5)", "none"] }, SLIDE);
    });
  }
}

/** A scrolling list of teams that holds lines only for those in sight. */
class Pane {
  /** @type {ArrayLike<number>} */
  order = [];
  /** Each team's index in the order, or -1. */
  places = new Int32Array();
  /** @type {Map<number, Line>} */
  lines = new Map();
  /** @type {Problem[]} */
  problems = [];
  rowHeight = 0;
  /** The number that a screen reader gives the first row. */
  firstRowIndex = 2;

  /**
   * @param {Element} parent
   * @param {string} className
   * @param {(line: Line, team: number, flash: boolean) => void} fill
   * @param {(team: number) => void} choose
   */
  constructor(parent, className, fill, choose) {
    this.fill = fill;
    this.element = add(parent, "div", `board-pane ${className}`, "rowgroup");
    // Firefox would stop here on the way to the rows, where the keys do nothing.
    this.element.tabIndex = -1;
    this.content = add(this.element, "div", "board-content");
    this.element.addEventListener("scroll", () => this.render(), { passive: true });
    const lineOf = (/** @type {Event} */ { target }) =>
      [...this.lines.values()].find((line) => target instanceof Node && line.element.contains(target));
    this.element.addEventListener("click", (event) => {
      const line = lineOf(event);
      if (line) choose(line.team);
    });
    this.element.addEventListener("keydown", (event) => {
      const line = lineOf(event);
      if (!line || event.altKey || event.metaKey) return;
      const page = Math.floor(this.element.clientHeight / this.rowHeight);
      const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity }[event.key];
      if (step !== undefined) this.#moveFocus(clamp(line.place + step, 0, this.order.length - 1));
      else if (event.key === "Enter" || event.key === " ") choose(line.team);
      else return;
      event.preventDefault();
    });
  }

  /** @param {Problem[]} problems @param {number} teams */
  reset(problems, teams) {
    Object.assign(this, { problems, order: [], places: new Int32Array(teams).fill(-1) });
    this.lines.clear();
    this.content.replaceChildren();
  }

  /** @param {ArrayLike<number>} order */
  setOrder(order) {
    this.order = order;
    this.places.fill(-1);
    for (let place = 0; place < order.length; place++) this.places[order[place]] = place;
  }

  /** The same teams stay in sight. @param {number} height */
  setRowHeight(height) {
    if (height === this.rowHeight) return;
    const top = (this.element.scrollTop * height) / (this.rowHeight || height);
    this.rowHeight = height;
    this.render();
    this.element.scrollTop = top;
  }

  /** How many pixels of rows pass for each pixel scrolled. */
  get #pace() {
    const [full, sight] = [this.order.length * this.rowHeight, this.element.clientHeight];
    return full > TALLEST ? (full - sight) / (TALLEST - sight) : 1;
  }

  /** @param {number} place @param {ScrollBehavior} behavior */
  centre(place, behavior) {
    const top = (place + 0.5) * this.rowHeight - this.element.clientHeight / 2;
    this.element.scrollTo({ top: top / this.#pace, behavior });
  }

  /** @param {number} place */
  #moveFocus(place) {
    const top = place * this.rowHeight - this.element.scrollTop * this.#pace;
    const overshoot = Math.min(top, 0) || Math.max(top + this.rowHeight - this.element.clientHeight, 0);
    this.element.scrollTop += overshoot / this.#pace;
    this.render();
    this.lines.get(this.order[place])?.element.focus({ preventScroll: true });
  }

  render(animate = false) {
    const { order, places, lines, rowHeight } = this;
    // Left as it is, a list that waits for its next order keeps its scroll position.
    if (!rowHeight || !(order.length || lines.size)) return;
    this.content.style.height = `${Math.min(order.length * rowHeight, TALLEST)}px`;
    const { scrollTop, clientHeight } = this.element;
    const top = scrollTop * this.#pace;
    const first = Math.max(0, Math.floor(top / rowHeight) - SPARE_ROWS);
    const end = Math.min(order.length, Math.ceil((top + clientHeight) / rowHeight) + SPARE_ROWS);
    const yOf = (/** @type {number} */ place) => Math.round(place * rowHeight - top + scrollTop);
    const origin = animate ? this.content.getBoundingClientRect().top : 0;
    const before = new Map(animate ? [...lines.values()].map((it) => [it, it.element.getBoundingClientRect().top - origin]) : []);

    /** @type {Line[]} */
    const spare = [];
    for (const [team, line] of lines) {
      const place = places[team];
      const isMoving = animate ? place !== line.place : place === line.place && line.slide?.playState === "running";
      const isNeeded = (place >= first && place < end) || isMoving || line.element === document.activeElement;
      if (place >= 0 && isNeeded) continue;
      lines.delete(team);
      line.slide?.cancel();
      if (line.element === document.activeElement) line.element.remove();
      else spare.push(line);
    }
    for (let place = first; place < end; place++) {
      if (!lines.has(order[place])) lines.set(order[place], spare.shift() ?? new Line(this.problems));
    }
    for (const line of spare) line.element.remove();

    const shown = [...lines].sort(([a], [b]) => places[a] - places[b]);
    const tabStop = shown.find(([, line]) => line.element === document.activeElement)?.[0] ?? order[Math.ceil(top / rowHeight)];
    for (const [team, line] of shown) {
      const [place, isNew] = [places[team], line.team !== team];
      const y = yOf(clamp(place, first - 1, end));
      if (isNew || place !== line.place) {
        line.slide?.cancel();
        const from = isNew ? yOf(end) : before.get(line);
        if (animate && before.size && from !== undefined) this.#slide(line, from - y);
      }
      line.place = place;
      line.element.style.top = `${y}px`;
      line.element.tabIndex = team === tabStop ? 0 : -1;
      line.element.ariaRowIndex = `${this.firstRowIndex + place}`;
      this.fill(line, team, animate);
    }
    arrange(this.content, shown.map(([, line]) => line.element));
  }

  /** A rising line passes over those that it overtakes. @param {Line} line @param {number} offset */
  #slide(line, offset) {
    const zIndex = offset > 0 ? "2" : "1";
    line.slide = line.element.animate({ translate: [`0 ${offset}px`, "0 0"], zIndex: [zIndex, zIndex] }, SLIDE);
    line.slide.onfinish = () => {
      if ([...this.lines.values()].every((it) => it.slide?.playState !== "running")) this.render();
    };
  }
}

export class Board {
  /** Called with a team whose row is clicked, or chosen with Enter or Space. @type {((team: number) => void) | null} */
  onchoose = null;
  /** @type {{problems: Problem[], teams: Team[]}} */
  #field = { problems: [], teams: [] };
  /** @type {(team: number) => Row} */
  #rowOf = () => ({ rank: 0, solved: 0, penalty: "", cells: [] });
  /** @type {Order} */
  #order = [];
  /** @type {Set<number>} */
  #pinned = new Set();
  /** @type {{team: number | null, problem?: number | null}} */
  #focus = { team: null };
  #header = new Line([], true);
  #penaltyDigits = 0;
  #root;
  #grid;
  #head;
  /** @type {Pane} */
  #strip;
  /** @type {Pane} */
  #list;

  /** @param {HTMLElement} root An empty element with a height. The board scrolls inside it. */
  constructor(root) {
    this.#root = root;
    root.classList.add("board");
    this.#grid = add(root, "div", "board-grid", "grid");
    Object.assign(this.#grid, { ariaLabel: "Scoreboard", ariaReadOnly: "true", ariaMultiSelectable: "true" });
    this.#head = add(this.#grid, "div", "board-head", "rowgroup");
    const pane = (/** @type {string} */ className) =>
      new Pane(this.#grid, className, this.#fill.bind(this), (team) => this.onchoose?.(team));
    this.#strip = pane("board-strip");
    this.#list = pane("board-list");
    const observer = new ResizeObserver(() => this.#layOut());
    observer.observe(root);
    // Its size is in em, so it tells of a change of font size.
    observer.observe(add(root, "div", "board-gauge"));
  }

  /** Empties the board until the next `draw`. @param {{problems: Problem[], teams: Team[]}} field */
  setField(field) {
    this.#field = field;
    this.#order = [];
    const header = (this.#header = new Line(field.problems, true));
    header.element.ariaRowIndex = "1";
    [header.rank, header.name, header.solved, header.penalty].forEach((cell, column) => {
      write(cell, ["Rank", "Team", "Solved", "Penalty"][column]);
    });
    field.problems.forEach(({ label, title }, problem) => {
      write(header.cells[problem].large, label);
      header.cells[problem].element.title = title ?? label;
    });
    this.#head.replaceChildren(header.element);
    this.#root.style.setProperty("--rank-digits", `${String(field.teams.length).length}`);
    for (const pane of [this.#strip, this.#list]) pane.reset(field.problems, field.teams.length);
    this.#layOut();
  }

  /**
   * `order` has the teams best first. `rowOf` is asked for rows as they come in sight, until the next draw.
   * `listed` is the part of the order that a search leaves; pinned teams stay in sight without it.
   * @param {{order: Order, listed?: Order, rowOf: (team: number) => Row, solvers?: ArrayLike<number>, animate?: boolean}} state
   */
  draw({ order, listed = order, rowOf, solvers, animate = false }) {
    this.#rowOf = rowOf;
    this.#order = order;
    this.#list.setOrder(listed);
    this.#header.cells.forEach(({ element, small }, problem) => {
      write(small, `${solvers?.[problem] ?? ""}`);
      element.ariaLabel = `Problem ${element.dataset.label}${solvers ? `, ${solvers[problem]} solved` : ""}`;
    });
    this.#render(animate && !isCalm());
  }

  /** Marks these teams, and keeps them in sight above the others. @param {Iterable<number>} teams */
  pin(teams) {
    this.#pinned = new Set(teams);
    this.#layOut();
  }

  /** Scrolls to a team and highlights it, and one of its cells if given. @param {number | null} team @param {number | null} [problem] */
  focus(team, problem) {
    this.#focus = { team, problem };
    for (const pane of [this.#strip, this.#list]) {
      if (team !== null && pane.places[team] >= 0) pane.centre(pane.places[team], isCalm() ? "instant" : "smooth");
    }
    this.#render();
  }

  /** @param {Line} line @param {number} team @param {boolean} flash */
  #fill(line, team, flash) {
    const row = this.#rowOf(team);
    line.show(team, this.#field.teams[team], row, flash);
    if (row.penalty.length > this.#penaltyDigits) {
      this.#root.style.setProperty("--penalty-digits", `${(this.#penaltyDigits = row.penalty.length)}`);
    }
    const isFocus = this.#focus.team === team;
    line.element.ariaSelected = `${this.#pinned.has(team)}`;
    line.element.classList.toggle("focus", isFocus);
    line.cells.forEach(({ element }, problem) => element.classList.toggle("focus", isFocus && problem === this.#focus.problem));
  }

  /**
   * Where one line is too narrow, the cells go below the name, on as many lines as they need. Where
   * the board is too low, the rows are dense.
   */
  #layOut() {
    const root = this.#root;
    const em = parseFloat(getComputedStyle(root).fontSize);
    const width = root.clientWidth / em - 1.5;
    const problems = Math.max(1, this.#field.problems.length);
    const [strip, list, pinned] = [this.#strip, this.#list, this.#pinned.size];
    // Stacked rows are tall, so for many pinned teams the cells are squeezed first.
    const isStacked = width < LEAD_WIDTH + problems * NARROWEST_CELL * (pinned > FEWEST_ROWS ? 1 : 1.2);
    const lines = isStacked ? clamp(Math.ceil((problems * NARROWEST_CELL) / width), 1, MOST_CELL_LINES) : 1;
    const columns = Math.ceil(problems / lines);
    const cellWidth = clamp((isStacked ? width : width - LEAD_WIDTH) / columns, NARROWEST_CELL, Infinity);
    root.classList.toggle("stacked", isStacked);
    root.classList.toggle("terse", cellWidth < WORDY_CELL);
    root.style.setProperty("--lines", `${lines}`);
    root.style.setProperty("--columns", `${columns}`);
    // Spare width is shared between the names and the cells.
    root.style.setProperty("--cell", `${Math.min(cellWidth, WORDY_CELL + (cellWidth - WORDY_CELL) / 3, 4.5)}em`);

    const fullRow = this.#header.element.getBoundingClientRect().height;
    const height = root.clientHeight - fullRow;
    const isDense = !isStacked && height / fullRow < Math.max(FEWEST_ROWS, pinned / STRIP_SHARE);
    // With a fraction of a pixel, some rows would cover the line below the one before.
    const rowHeight = isDense ? Math.round(DENSE_ROW * em) : Math.floor(fullRow);
    root.classList.toggle("dense", isDense);
    root.style.setProperty("--row", `${rowHeight}px`);
    const rows = height / rowHeight;
    // Half a row in sight shows that there are more.
    const stripRows = pinned <= Math.max(1, rows * WHOLE_STRIP_SHARE) ? pinned : Math.max(1, Math.floor(rows * STRIP_SHARE - 0.5) + 0.5);
    strip.element.style.height = `${stripRows * rowHeight}px`;
    for (const pane of [strip, list]) pane.setRowHeight(rowHeight);
    this.#render();
  }

  #render(animate = false) {
    const [strip, list] = [this.#strip, this.#list];
    strip.setOrder(this.#pinned.size ? this.#order.filter((team) => this.#pinned.has(team)) : []);
    strip.element.hidden = !strip.order.length;
    list.firstRowIndex = strip.firstRowIndex + strip.order.length;
    this.#grid.ariaRowCount = `${1 + strip.order.length + list.order.length}`;
    this.#root.classList.toggle("choosable", Boolean(this.onchoose));
    strip.render(animate);
    list.render(animate);
  }
}

const KIND_WORDS = { solved: "solved", first: "★ first to solve", wrong: "wrong try", pending: "pending" };

/** Makes a list show these runs, newest first. @param {HTMLElement} list @param {Entry[]} entries */
export function showTicker(list, entries) {
  list.classList.add("ticker");
  const old = new Map([...list.querySelectorAll("li")].map((item) => [item.dataset.key, item]));
  const isNews = entries.some(({ key }) => old.has(`${key}`)) && !isCalm();
  const items = entries.map(({ key, time, name, label, kind, pinned, rank }) => {
    let item = old.get(`${key}`);
    if (!old.delete(`${key}`) || !item) {
      item = document.createElement("li");
      item.dataset.key = `${key}`;
      add(item, "bdi", "ticker-name");
      add(item, "span", "ticker-what");
      add(item, "bdi", "ticker-label");
      add(item, "span", "ticker-time");
      if (isNews) item.animate({ opacity: [0, 1], translate: ["0 -.5em", "0 0"] }, 300);
    }
    item.dataset.kind = kind;
    item.classList.toggle("pinned", Boolean(pinned));
    const texts = [name, KIND_WORDS[kind] + (rank ? ` · rank ${rank}` : ""), label, time];
    [...item.children].forEach((part, at) => write(part, texts[at]));
    return item;
  });
  for (const item of old.values()) item.remove();
  arrange(list, items);
}

/** A time as H:MM:SS. @param {number} milliseconds */
export function clockText(milliseconds) {
  const seconds = Math.floor(Math.abs(milliseconds) / 1000);
  const padded = (/** @type {number} */ part) => String(Math.floor(part) % 60).padStart(2, "0");
  return `${milliseconds <= -1000 ? "-" : ""}${Math.floor(seconds / 3600)}:${padded(seconds / 60)}:${padded(seconds)}`;
}
