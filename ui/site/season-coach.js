// The club coach's page: the roster, the practices that are still open, and the library.

import { BASE } from "./base-path.js";
import { CLUB_KEY, about, askAsClub } from "./club.js";
import { setUpLibrary } from "./library.js";
import { isOnlyHere, linkParts } from "./links.js";
import { find, keepKeyInAddress, keyIn, make, parts, poll, rebuild, request, say } from "./practice.js";

/**
 * @typedef {{name: string, members: string[], page: string}} Team
 * @typedef {{teams: Team[], open: {id: number, title: string, progress: string, key: string}[], library: import("./library.js").Item[]}} Desk
 * @typedef {{change: typeof change, tell: typeof tell, askFor: typeof askFor, refresh: typeof refresh}} Page
 */

const dialog = find("#asking", HTMLDialogElement);
const showLibrary = setUpLibrary({ change, tell, askFor, refresh });

/** Says what was done, or why not. @param {string | Error} outcome */
function tell(outcome) {
  say(find("#said"), outcome instanceof Error ? outcome.message : outcome);
  find("#said").classList.toggle("bad", outcome instanceof Error);
  find("#said").hidden = !outcome;
}

/** @param {object} body */
async function change(body) {
  tell((await askAsClub("POST", "/season", body)).said);
  await refresh();
}

/** Opens a small form, which stays until its answer is taken. @param {string} question @param {Node[]} fields @param {string} action @param {() => Promise<unknown>} act */
function askFor(question, fields, action, act) {
  const button = find("#confirm", HTMLButtonElement);
  find("#question").replaceChildren(make("bdi", {}, question));
  find("#answers").replaceChildren(...fields);
  say(button, action);
  say(find("#asking [role=alert]"), "");
  find("#asking form").onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    await act().then(() => dialog.close(), (error) => say(find("#asking [role=alert]"), error.message));
    button.disabled = false;
    button.scrollIntoView({ block: "nearest" });
  };
  dialog.showModal();
}

/** @param {Team} team */
function edit({ name, members }) {
  const [newName, people] = [make("input", { value: name, required: true, dir: "auto" }), make("input", { value: members.join(", "), autocapitalize: "none" })];
  const fields = [make("label", {}, "Name. The team keeps its results and its link.", newName), make("label", {}, "Members, with commas. Past contests keep theirs.", people)];
  askFor(name, fields, "Save", async () => {
    if (people.value !== members.join(", ")) await change({ set_members: { name, members: parts(people.value, ",") } });
    if (newName.value !== name) await change({ rename_team: { old: name, new: newName.value } });
  });
}

/** @param {Team} team */
function teamItem(team) {
  const { name, members } = team;
  const button = (/** @type {string} */ text, /** @type {() => unknown} */ onclick) => make("button", { ariaLabel: `${text}: ${name}`, onclick }, text);
  const ifSure = (/** @type {string} */ question, /** @type {object} */ body) => () => confirm(question) && change(body).catch(tell);
  return make("li", {},
    about(name, members.map((member) => `\u2068${member}\u2069`).join(", ")),
    make("div", { className: "link" }, ...linkParts(team)),
    button("Edit", () => edit(team)),
    button("New link", ifSure(`Give ${name} a new link? The old one stops working at once.`, { replace_link: name })),
    button("Remove", ifSure(`Take ${name} off the roster? Its link stops working. Adding it again brings back its results.`, { remove_team: name })));
}

/** The site's token must not stay in the address or the browser, so it is exchanged for the club's key. @param {string} [secret] */
async function refresh(secret = localStorage.getItem(CLUB_KEY) ?? "") {
  const desk = await request("GET", "/season/desk", secret).catch((error) => error);
  const isLocked = desk.status === 401;
  find("#unlock").hidden = !isLocked;
  if (isLocked) find("#desk").hidden = true;
  if (desk instanceof Error) return tell(isLocked ? secret && new Error("This is not the season's link or the site's token.") : desk);
  if (find("#desk").hidden) tell("");
  localStorage.setItem(CLUB_KEY, desk.key);
  show(desk);
}

/** @param {Desk} desk */
function show(desk) {
  const { teams, open } = desk;
  // A long roster would push the library out of sight.
  if (find("#desk").hidden) find("#roster", HTMLDetailsElement).open = teams.length <= 6;
  find("#desk").hidden = false;
  find("#open").hidden = !open.length;
  find("#only-here").hidden = !isOnlyHere || !teams.length;
  const openItem = (/** @type {Desk["open"][number]} */ { id, title, progress, key }) =>
    make("li", {}, about(title, progress === "Over" ? "Waiting for its reveal" : progress), make("a", { className: "button", href: `${BASE}/contests/${id}/coach#${key}`, ariaLabel: `Open ${title}` }, "Open"));
  rebuild("#open ul", open, () => open.map(openItem));
  rebuild("#roster ul", teams, () => teams.map(teamItem));
  showLibrary(desk);
}

/** The key leaves the address, since this page may well be on a projector. */
function takeKey() {
  const secret = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  return refresh(secret || undefined);
}

find("#add-team").onsubmit = (event) => {
  event.preventDefault();
  const [name, members] = find("#add-team").querySelectorAll("input");
  change({ add_team: { name: name.value, members: parts(members.value, ",") } }).then(() => (name.value = members.value = ""), tell);
};
find("#unlock").onsubmit = (event) => {
  event.preventDefault();
  refresh(keyIn(find("#unlock input", HTMLInputElement).value));
};
find("#cancel").onclick = () => dialog.close();
find("#forget").onclick = () => {
  localStorage.removeItem(CLUB_KEY);
  location.replace(`${BASE}/season`);
};
addEventListener("hashchange", takeKey);
keepKeyInAddress();
poll(() => (location.hash ? takeKey() : refresh()).then(() => 30_000));
