// The library on the club coach's page: starting a practice from it, and contests entered elsewhere.

import { CLUB_KEY, about, askAsClub } from "./club.js";
import { find, localMoment, make, notesKey, rebuild, sentence } from "./practice.js";
import { upload } from "./upload.js";

/**
 * @typedef {{id: string, title: string, teams: number, problems: number, packages: number, field_rating: number | null,
 *   is_target: boolean, seen_by: [team: string, how: string][]}} Item
 */

const WEEK = 7 * 24 * 3600 * 1000;

/** Returns the function that shows a new state. @param {import("./season-coach.js").Page} page */
export function setUpLibrary({ change, tell, askFor, refresh }) {
  const [form, onlyFresh] = [find("#add-board", HTMLFormElement), find("#only-fresh", HTMLInputElement)];
  /** @type {import("./season-coach.js").Desk} */
  let desk;

  /** @param {Item} item */
  function practise({ id, title, seen_by }) {
    const seen = new Map(seen_by);
    const boxes = desk.teams.map(({ name }) => make("input", { type: "checkbox", value: name, checked: !seen.has(name) }));
    const choices = boxes.map((box) => make("label", { className: "choice" }, box, make("bdi", {}, box.value), seen.has(box.value) ? make("small", { className: "warn" }, `${seen.get(box.value)}.`) : ""));
    const until = make("input", { type: "datetime-local", value: `${localMoment(Date.now() + WEEK).slice(0, 10)}T23:59` });
    const when = make("select", {}, new Option("Together, with my reveal"), new Option("Together, revealing itself"), new Option("Each team when it likes"));
    const last = make("label", { hidden: true }, "Start before", until);
    when.onchange = () => (last.hidden = !(until.required = when.selectedIndex === 2));
    askFor(title, [make("fieldset", {}, make("legend", {}, "Who takes part"), ...choices), make("label", {}, "When", when), last], "Make the practice", async () => {
      const teams = boxes.filter((box) => box.checked).map((box) => box.value);
      const plan = { library: id, teams, reveals_itself: when.selectedIndex === 1, until: last.hidden ? null : new Date(until.value).toISOString() };
      const made = await askAsClub("POST", "/contests", plan);
      sessionStorage.setItem(notesKey(made.id), JSON.stringify(made.notes));
      location.assign(made.coach);
    });
    find("#confirm").focus();
  }

  /** @param {string} board */
  async function chooseRows(board) {
    /** @type {{rows: string[], teams: {name: string, row: string | null}[], date: string | null}} */
    const { rows, teams, date } = await askAsClub("GET", `/season/boards/${board}`);
    const list = make("datalist", { id: "rows" }, ...rows.map((row) => new Option(row)));
    const inputs = teams.map(({ name, row }) => make("input", { name, value: row ?? "", placeholder: "did not enter", dir: "auto" }));
    inputs.forEach((input) => input.setAttribute("list", list.id));
    const day = make("input", { type: "date", required: true, defaultValue: localMoment(date ?? Date.now()).slice(0, 10) });
    const hint = make("p", { className: "quiet small" }, teams.length ? "For each team, type a part of its name or its school on that board." : "Add your teams to the roster first.");
    const fields = [hint, ...inputs.map((input) => make("label", {}, make("bdi", {}, input.name), input)), make("label", {}, "The day of the contest", day), list];
    askFor("Which rows are ours?", fields, "Save", () => {
      const given = Object.fromEntries(inputs.map(({ name, value }) => [name, value]));
      return change({ enter: { board, rows: given, date: day.value === day.defaultValue ? null : new Date(`${day.value}T12:00`).toISOString() } });
    });
  }

  /** @param {Item} item */
  function libraryItem(item) {
    const { id, title, teams, problems, packages, field_rating, is_target, seen_by } = item;
    const button = (/** @type {string} */ text, /** @type {() => Promise<unknown> | false | void} */ act, className = "") =>
      make("button", { className, ariaLabel: `${text}: ${title}`, onclick: () => Promise.resolve(act()).catch(tell) }, text);
    const facts = [`${teams} teams`, `${problems} problems`, packages ? `${packages} with packages` : "no packages", field_rating ? `field ${field_rating}` : "field not linked to the others", is_target && "the season's target"];
    const seen = seen_by.length === desk.teams.length ? "Fresh for no team" : `Not fresh for ${seen_by.map(([team]) => `\u2068${team}\u2069`).join(", ")}`;
    const freshness = make("span", { className: seen_by.length ? "warn" : "good" }, seen_by.length ? seen : "Fresh for every team");
    const ofBoard = [
      button("Our rows", () => chooseRows(id)),
      button("Remove", () => confirm(`Remove ${title} from the library, with any results of ours in it?`) && change({ remove_board: id })),
    ];
    return make("li", {},
      about(title, facts.filter(Boolean).join(" · "), freshness),
      ...(id.startsWith("board") ? ofBoard : []),
      button(is_target ? "End the forecast" : "Forecast", () => change({ set_target: is_target ? null : id })),
      button("Practise", () => practise(item), seen_by.length < desk.teams.length ? "primary" : ""));
  }

  /** The freshest come first. @param {import("./season-coach.js").Desk} next */
  function show(next) {
    desk = next;
    const items = desk.library.filter((it) => !onlyFresh.checked || !it.seen_by.length).sort((one, other) => one.seen_by.length - other.seen_by.length);
    rebuild("#library ul", [items, desk.teams.length], () => items.map(libraryItem));
  }

  onlyFresh.onchange = () => show(desk);
  form.onsubmit = async (event) => {
    event.preventDefault();
    form.inert = true;
    try {
      const { said, board, notes } = await upload(form, "/season/boards", `${localStorage.getItem(CLUB_KEY)}`);
      tell([said, ...notes.map(sentence)].join("\n"));
      form.reset();
      await refresh();
      if (event.submitter?.getAttribute("name") === "entered") await chooseRows(board);
    } catch (error) {
      tell(/** @type {Error} */ (error));
    }
    form.inert = false;
  };
  return show;
}
