// The settings on the coach's page. They are filled in when opened, so that no refresh undoes typing,
// and only what was changed is sent, so that no other device's change is undone.

import { BASE } from "./base-path.js";
import { checkSpan, find, make, parts, typedTime } from "./practice.js";

/** @param {string} name @param {string[]} members */
function teamRow(name, members) {
  const nameInput = make("input", { defaultValue: name, ariaLabel: "Team", placeholder: "Team", dir: "auto", required: true });
  const membersInput = make("input", { defaultValue: members.join(", "), ariaLabel: "Members", placeholder: "Members", autocapitalize: "none" });
  const remove = make("button", { type: "button" }, "Remove");
  const row = make("div", {}, nameInput, membersInput, remove);
  remove.onclick = () => row.remove();
  return row;
}

/** @typedef {import("./coach.js").Desk} Desk */

const field = (/** @type {string} */ name) => find(`#settings [name=${name}]`, HTMLInputElement);
const isChanged = (/** @type {HTMLInputElement} */ input) => input.value !== input.defaultValue;

/** @param {Desk} desk */
function fill({ contest, set_title, teams, problems }) {
  Object.assign(field("title"), { defaultValue: set_title ?? "", placeholder: set_title ? "" : contest.title });
  field("freeze").defaultValue = contest.freeze.replace(/:00$/, "");
  field("reveals_itself").defaultChecked = contest.reveals_itself;
  field("reveals_itself").parentElement?.toggleAttribute("hidden", contest.until !== null);
  find("#settings form", HTMLFormElement).reset();
  find("#team-rows").replaceChildren(...teams.map(({ name, members }) => teamRow(name, members)));
  const codes = problems.map(({ label, code }) => make("label", {}, label, make("input", { name: `code ${label}`, defaultValue: code ?? "", autocapitalize: "none" })));
  find("#codes").replaceChildren(...codes);
}

/** What differs from the desk that filled the form, and what each of those things was. @param {Desk} seen */
function changesFrom(seen) {
  const rows = [...find("#team-rows").children].map((row) => [...row.querySelectorAll("input")]);
  const kept = new Map(rows.map((row) => [row[0].defaultValue, row]));
  const touched = seen.teams.filter(({ name }) => kept.get(name)?.some(isChanged) ?? true);
  const old = rows.filter(([name]) => name.defaultValue);
  const codes = [...find("#codes").querySelectorAll("input")].filter(isChanged);
  const values = (/** @type {"value" | "defaultValue"} */ which) => ({
    ...Object.fromEntries([field("title"), field("freeze")].filter(isChanged).map((input) => [input.name, input[which]])),
    problems: Object.fromEntries(codes.map((input) => [input.name.slice("code ".length), input[which]])),
  });
  return {
    ...values("value"),
    reveals_itself: field("reveals_itself").checked === seen.contest.reveals_itself ? null : !seen.contest.reveals_itself,
    rename: Object.fromEntries(old.filter(([name]) => isChanged(name)).map(([name]) => [name.defaultValue, name.value])),
    members: Object.fromEntries(old.filter(([, members]) => isChanged(members)).map(([name, members]) => [name.defaultValue, parts(members.value, ",")])),
    remove: touched.map(({ name }) => name).filter((name) => !kept.has(name)),
    add: rows.filter((row) => !old.includes(row)).map(([name, members]) => ({ name: name.value, members: parts(members.value, ",") })),
    was: { ...values("defaultValue"), members: Object.fromEntries(touched.map(({ name, members }) => [name, members])) },
  };
}

/** Asks first if a new freeze would show results, or undo a reveal. @param {Desk} desk */
function mayChangeFreeze({ contest, reveal }) {
  const [old, typed] = [contest.freeze, field("freeze").value].map(typedTime);
  if (!isChanged(field("freeze")) || typed === old || contest.locked) return true;
  checkSpan("freeze", field("freeze").value);
  const effects = [
    typed < old && ["frozen", "revealing"].includes(contest.stage) && "shows the room results that are frozen now",
    reveal.shown && "starts the reveal again",
  ].filter(Boolean);
  return !effects.length || confirm(`A freeze of ${typed / 60_000} min ${effects.join(", and ")}. Go on?`);
}

/**
 * @param {() => Desk | undefined} current
 * @param {(method: string, path: string, body?: unknown) => Promise<boolean>} act
 * @param {(error: unknown) => void} complain
 */
export function setUpSettings(current, act, complain) {
  const settings = find("#settings", HTMLDetailsElement);
  /** @type {Desk | undefined} */
  let seen;

  // The toggle event comes late on a busy device, and would wipe what was typed meanwhile.
  new MutationObserver(() => settings.open && (seen = current()) && fill(seen)).observe(settings, { attributeFilter: ["open"] });

  find("#add-team").onclick = () => find("#team-rows").appendChild(teamRow("", [])).querySelector("input")?.focus();

  find("#settings form").onsubmit = async (event) => {
    event.preventDefault();
    const form = find("#settings form");
    try {
      form.inert = true;
      if (seen && mayChangeFreeze(current() ?? seen) && (await act("POST", "", changesFrom(seen)))) settings.open = false;
    } catch (error) {
      complain(error);
    }
    form.inert = false;
  };

  find("#delete").onclick = async () => {
    if (confirm("Delete this contest with its runs? This cannot be undone.") && (await act("DELETE", ""))) location.assign(`${BASE}/contests`);
  };
}
