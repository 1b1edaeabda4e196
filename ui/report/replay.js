// The replay page: ties its controls to the recording, the board and the charts.

import { Board, clockText, showTicker } from "./board.js";
import { Charts } from "./charts.js";
import { Recording } from "./recording.js";
import { TeamSearch } from "./search.js";

const TICKER_LENGTH = 20;
const MOST_CHARTED = 6;
/** With no team pinned, the chart shows this many from the top of the final board. */
const LEADERS = 3;
/** While playing, rows get this many milliseconds to slide before they are sent elsewhere. */
const DRAW_INTERVAL = 350;
/** The ticker is a third of a frame's work, and cannot be read at the pace of a drag. */
const TICKER_INTERVAL = 150;

/** @template {HTMLElement} T @param {string} id @param {new () => T} type */
function part(id, type) {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`the page lacks #${id}`);
}

class Replay {
  #play = part("play", HTMLButtonElement);
  #slider = part("slider", HTMLInputElement);
  #speed = part("speed", HTMLSelectElement);
  #search = part("search", HTMLInputElement);
  #board = new Board(part("board", HTMLElement));
  #time = 0;
  /** The requested frame, while playing. */
  #frame = 0;
  #tickerTimer = 0;
  /** @type {ReturnType<TeamSearch["find"]>} */
  #found;
  #teamSearch;
  #recording;
  #charts;
  #pinned;
  #leaders;

  /** @param {Recording} recording */
  constructor(recording) {
    const { end, problems, pinned } = recording.data;
    this.#recording = recording;
    this.#charts = new Charts(recording);
    this.#teamSearch = new TeamSearch(recording.teams);
    this.#pinned = new Set(pinned);
    this.#board.onchoose = (team) => this.#togglePin(team);
    this.#board.setField({ problems, teams: recording.teams });
    this.#slider.max = `${Math.ceil(end / 1000)}`;
    this.#setTime(end);
    recording.seek(end);
    this.#leaders = [...recording.order.subarray(0, LEADERS)];
    this.#showPins();
    this.#find();

    this.#play.addEventListener("click", () => this.#togglePlay());
    this.#slider.addEventListener("input", () => this.#seek(this.#slider.valueAsNumber * 1000));
    this.#slider.addEventListener("keydown", (event) => {
      const minutes = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (minutes && !event.altKey) this.#seek(this.#time + minutes * (event.shiftKey ? 1000 : 60_000));
      else if (event.key === " ") this.#togglePlay();
      else return;
      event.preventDefault();
    });
    this.#search.addEventListener("input", () => this.#find());
    this.#search.addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing) this.#pinBestMatch();
    });
  }

  /** @param {number} time */
  #setTime(time) {
    this.#time = Math.max(0, Math.min(time, this.#recording.data.end));
    this.#slider.value = `${Math.floor(this.#time / 1000)}`;
    this.#slider.ariaValueText = part("clock", HTMLElement).textContent = clockText(this.#time);
  }

  /** @param {number} time */
  #seek(time, animate = false) {
    this.#setTime(time);
    if (this.#recording.seek(this.#time)) this.#draw(animate);
    this.#charts.show(this.#time);
  }

  #draw(animate = false) {
    const [recording, matches] = [this.#recording, this.#found?.matches];
    const { order, solvers } = recording;
    const listed = matches && order.filter((team) => matches[team]);
    this.#board.draw({ order, listed, solvers, animate, rowOf: (team) => recording.rowOf(team) });
    if (!this.#tickerTimer) this.#tickerTimer = setTimeout(() => this.#drawTicker(), TICKER_INTERVAL);
  }

  #drawTicker() {
    this.#tickerTimer = 0;
    const { teams, data } = this.#recording;
    const entries = this.#recording.news(TICKER_LENGTH, this.#pinned).map(({ time, team, problem, ...entry }) => {
      const { label } = data.problems[problem];
      return { ...entry, time: clockText(time), name: teams[team].name, label, pinned: this.#pinned.has(team) };
    });
    showTicker(part("ticker", HTMLElement), entries);
  }

  #togglePlay() {
    const { end } = this.#recording.data;
    const starts = !this.#frame;
    this.#play.textContent = starts ? "Pause" : "Play";
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    if (!starts) return this.#seek(Math.floor(this.#time / 1000) * 1000, true);

    if (this.#time >= end) this.#seek(0);
    let [last, drawn] = [performance.now(), 0];
    const tick = () => {
      const now = performance.now();
      this.#setTime(this.#time + (now - last) * Number(this.#speed.value));
      last = now;
      if (this.#time >= end) return this.#togglePlay();
      if (now - drawn >= DRAW_INTERVAL) {
        drawn = now;
        this.#seek(this.#time, true);
      }
      this.#frame = requestAnimationFrame(tick);
    };
    tick();
  }

  #find() {
    const found = (this.#found = this.#teamSearch.find(this.#search.value, this.#recording.order));
    const status = found && (["No team matches.", "1 team. Enter pins it."][found.count] ?? `${found.count} teams. Enter pins the outlined one.`);
    part("found", HTMLElement).textContent = status ?? "Click a team to pin it.";
    this.#draw();
    this.#board.focus(found?.best ?? null);
  }

  #pinBestMatch() {
    const team = this.#found?.best ?? null;
    if (team === null) return;
    this.#pinned.add(team);
    this.#showPins();
    this.#search.value = "";
    this.#find();
  }

  /** @param {number} team */
  #togglePin(team) {
    if (!this.#pinned.delete(team)) this.#pinned.add(team);
    this.#showPins();
    this.#draw();
  }

  #showPins() {
    this.#board.pin(this.#pinned);
    this.#charts.choose(this.#pinned.size ? [...this.#pinned].slice(-MOST_CHARTED) : this.#leaders);
    this.#charts.show(this.#time);
  }
}

for (const id of ["controls", "stage"]) part(id, HTMLElement).hidden = false;
new Replay(await Recording.decode(part("recording", HTMLScriptElement).text));
