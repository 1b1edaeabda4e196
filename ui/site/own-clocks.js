// The coach's view of a practice in which each team has a clock of its own.

import { BASE } from "./base-path.js";
import { clockText } from "./board.js";
import { Clock, find, localMoment, make, rebuild, say, shield } from "./practice.js";

/** @typedef {import("./coach.js").Desk} Desk */

/**
 * Returns the function that shows a new state, and the one that gives a team's clock.
 * @param {string} id
 * @param {(method: string, path: string, body?: unknown) => Promise<boolean>} act
 */
export function setUpOwnClocks(id, act) {
  const until = find("#own-clocks input", HTMLInputElement);
  /** @type {Clock[]} */
  let clocks = [];

  /** @param {import("./coach.js").Team} team @param {number} duration */
  function teamItem({ id: own, name, pass, clock: { at_ms, running } }, duration) {
    const [hasBegun, isOver] = [running || at_ms > 0, at_ms >= duration];
    const set = (/** @type {object} */ change) => (shield(), act("POST", "/clock", { team: name, ...change }));
    const button = (/** @type {string} */ text, /** @type {() => unknown} */ onclick) => make("button", { ariaLabel: `${text}: ${name}`, onclick }, text);
    const link = (/** @type {string} */ text, /** @type {string} */ path) => make("a", { href: `${BASE}/contests/${id}${path}?pass=${pass}`, target: "_blank", ariaLabel: `${text}: ${name}` }, text);
    const seek = () => {
      const at = prompt(`Move the clock of ${name} to which time, as H:MM? At ${clockText(duration)} the team gets the results.`);
      if (at) set({ at });
    };
    const toggle = () => (hasBegun || confirm(`Start the clock of ${name} now?`)) && set({ running: !running });
    return make("li", {},
      make("bdi", { className: "grow" }, name),
      make("b", {}),
      make("span", { className: "quiet small" }, isOver ? "finished" : running ? "" : hasBegun ? "paused" : "not started"),
      make("span", { className: "buttons" },
        hasBegun ? link("Board", "") : "",
        isOver ? link("Debrief", `/debrief/${own}`) : button(running ? "Pause" : hasBegun ? "Resume" : "Start", toggle),
        button("Go to", seek)));
  }

  const tick = () => find("#own-clocks").querySelectorAll("b").forEach((place, team) => say(place, clockText(clocks[team].at)));
  setInterval(tick, 200);
  find("#own-clocks form").onsubmit = (event) => {
    event.preventDefault();
    act("POST", "", { until: new Date(until.value).toISOString() });
  };
  find("#own-clocks [type=button]").onclick = () => {
    if (confirm("Let no more teams start? Everyone gets the results as soon as those that have started finish.")) act("POST", "", { until: new Date(Date.now() - 60_000).toISOString() });
  };

  /** @param {Desk} desk */
  function show({ contest, teams }) {
    clocks = teams.map(({ clock: state }) => Object.assign(new Clock(), { duration: contest.duration_ms }).set(state));
    find("#own-clocks").hidden = !contest.until || contest.locked;
    find("#shared-clock").hidden = contest.has_open_window;
    if (contest.until && until.defaultValue !== localMoment(contest.until)) until.value = until.defaultValue = localMoment(contest.until);
    const shown = contest.has_open_window ? teams : [];
    const states = shown.map(({ name, pass, clock }) => [name, pass, clock.running, clock.at_ms > 0, clock.at_ms >= contest.duration_ms]);
    rebuild("#own-clocks ul", states, () => shown.map((team) => teamItem(team, contest.duration_ms)));
    tick();
  }

  return { show, clockOf: (/** @type {number} */ team) => clocks[team] };
}
