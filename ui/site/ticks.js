// Lets the coach mark problems as solved later, in the season's grid.

import { CLUB_KEY, askAsClub } from "./club.js";
import { find, make, say } from "./practice.js";

/** Only the server knows what a problem was before its tick, and what to upsolve instead. @param {number} focused */
async function redraw(focused) {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  find(".upsolving").replaceWith(page.querySelector(".upsolving") ?? "");
  addButtons();
  document.querySelectorAll("dd li")[focused]?.querySelector("button")?.focus();
}

/** @param {Element} cell */
function buttonFor(cell) {
  const [team, problem] = [cell.closest("dd")?.previousElementSibling?.textContent, cell.firstChild?.textContent];
  const tick = { contest: cell.closest("dl")?.dataset.contest, team, problem, solved: !cell.classList.contains("ticked") };
  const button = make("button", { ariaLabel: `${team}, ${problem}: solved later`, ariaPressed: `${!tick.solved}` }, ...cell.childNodes);
  button.onclick = () => askAsClub("POST", "/season", { tick }).then(() => redraw([...document.querySelectorAll("dd li")].indexOf(cell)), complain);
  return button;
}

/** @param {Error} error */
function complain({ message }) {
  say(find("#ticking"), message);
  find("#ticking").classList.add("bad");
  find("#ticking").scrollIntoView({ block: "nearest" });
}

function addButtons() {
  find("#ticking").hidden = false;
  for (const cell of document.querySelectorAll("dd :is(.untouched, .tried, .ticked)")) cell.append(buttonFor(cell));
}

if (localStorage.getItem(CLUB_KEY)) addButtons();
