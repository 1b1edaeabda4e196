// The settings on the coach's page. They are filled in when opened, so that no refresh undoes typing.

import { find, make, parts, typedTime } from "./practice.js";

/** @param {string} name @param {string[]} members */
function teamRow(name, members) {
  const nameInput = make("input", { defaultValue: name, ariaLabel: "Team", placeholder: "Team", dir: "auto", required: true });
  const membersInput = make("input", { defaultValue: members.join(", "), ariaLabel: "Members", placeholder: "Members", autocapitalize: "none" });
  const remove = make("button", { type: "button" }, "Remove");
  const row = make("div", {}, nameInput, membersInput, remove);
  remove.onclick = () => row.remove();
  return row;
}

/**
 * @param {() => import("./coach.js").Desk | undefined} current
 * @param {(method: string, path: string, body?: unknown) => Promise<boolean>} act
 */
export function setUpSettings(current, act) {
  const settings = find("#settings", HTMLDetailsElement);
  const [title, freeze] = ["title", "freeze"].map((name) => find(`#settings [name=${name}]`, HTMLInputElement));

  settings.ontoggle = () => {
    const desk = current();
    if (!settings.open || !desk) return;
    title.value = desk.contest.title;
    freeze.value = desk.contest.freeze.replace(/:00$/, "");
    find("#team-rows").replaceChildren(...desk.teams.map(({ name, members }) => teamRow(name, members)));
    const codes = desk.problems.map(({ label, code }) => make("label", {}, label, make("input", { value: code ?? "", autocapitalize: "none" })));
    find("#codes").replaceChildren(...codes);
  };

  find("#add-team").onclick = () => find("#team-rows").appendChild(teamRow("", [])).querySelector("input")?.focus();

  find("#settings form").onsubmit = async (event) => {
    event.preventDefault();
    const contest = current()?.contest;
    const isFrozen = contest?.stage === "frozen" || contest?.stage === "revealing";
    const minutes = typedTime(freeze.value) / 60_000;
    const isShorter = isFrozen && typedTime(freeze.value) < typedTime(contest.freeze);
    if (isShorter && !confirm(`A freeze of ${minutes} min shows the room results that are frozen now. Go on?`)) return;
    const rows = [...find("#team-rows").children].map((row) => [...row.querySelectorAll("input")]);
    const renamed = rows.filter(([name]) => name.defaultValue && name.value !== name.defaultValue);
    const membersOf = (/** @type {HTMLInputElement[]} */ [name, members]) =>
      // Left alone, they stay whole even with a comma in a name.
      (members.value === members.defaultValue && current()?.teams.find((team) => team.name === name.defaultValue)?.members) || parts(members.value, ",");
    settings.open = !(await act("POST", "", {
      title: title.value,
      freeze: freeze.value,
      rename: Object.fromEntries(renamed.map(([name]) => [name.defaultValue, name.value])),
      teams: rows.map((row) => ({ name: row[0].value, members: membersOf(row) })),
      problems: [...find("#codes").querySelectorAll("input")].map((input) => input.value),
    }));
  };

  find("#delete").onclick = async () => {
    if (confirm("Delete this contest with its runs? This cannot be undone.") && (await act("DELETE", ""))) location.assign("/contests");
  };
}
