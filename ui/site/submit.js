// A team's form for a program, pasted or in a file. The browser keeps a draft for each problem.

import { find, newTag, rebuild, say } from "./practice.js";

/** For this long after a reply, the same program is taken for a double press. */
const DOUBLE_PRESS = 5000;

/** What is kept also lasts as long as the page, since a browser's storage may be full or forbidden. */
const kept = new Map();

/** @param {string} key @returns {string | null} */
export function recall(key) {
  try {
    return kept.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** @param {string} key @param {string} value */
export function keep(key, value) {
  kept.set(key, value);
  try {
    localStorage.setItem(key, value);
  } catch {
    // The map has it.
  }
}

/**
 * Returns the function that shows the form for a problem.
 * @param {(program: object) => Promise<{id: number}>} send
 * @param {string} scope Whose drafts these are.
 */
export function setUpSubmit(send, scope) {
  const [form, text, language] = [find("#submit", HTMLFormElement), find("#submit textarea", HTMLTextAreaElement), find("#submit select", HTMLSelectElement)];
  const [picker, button, complaint] = [find("#submit [type=file]", HTMLInputElement), find("#submit button", HTMLButtonElement), find("#submit [role=alert]")];
  /** @type {RadioNodeList} */
  const way = form.way;
  let [problem, mostKib] = ["", Infinity];
  const draft = () => `draft of ${problem} in ${scope}`;
  let last = { program: "", tag: "", until: 0, id: 0 };

  async function read() {
    if (way.value === "paste") {
      if (!text.value.trim()) throw new Error("Paste your program first.");
      if (!language.value) throw new Error("Choose its language.");
      return { problem, filename: `main.${language.value}`, source: text.value };
    }
    const file = picker.files?.[0];
    if (!file) throw new Error("Choose a file first.");
    if (file.size > mostKib * 1024) throw new Error(`${file.name} is larger than ${mostKib} KiB. Check that it is the source.`);
    // A browser either reads what the file holds now, or refuses.
    const changed = () => {
      picker.value = "";
      throw new Error(`${file.name} has been changed or moved since you chose it, so nothing was sent. Choose it again.`);
    };
    return { problem, filename: file.name, source: await file.text().catch(changed) };
  }

  async function submit() {
    const program = await read();
    if (last.program !== JSON.stringify(program) || performance.now() > last.until) {
      last = { program: JSON.stringify(program), tag: newTag(), until: Infinity, id: 0 };
    }
    const { id } = await send({ ...program, tag: last.tag }).catch((error) => {
      throw error.status ? error : new Error("The server does not answer. Press again: the same program counts only once.");
    });
    last.until = Math.min(last.until, performance.now() + DOUBLE_PRESS);
    if (id === last.id) throw new Error("You have just sent this program, and it counts once.");
    last.id = id;
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    say(complaint, "");
    await submit().catch((error) => say(complaint, error.message));
    button.ariaDisabled = null;
  };
  text.oninput = () => keep(draft(), text.value);
  text.onkeydown = ({ key, ctrlKey, metaKey }) => void (key === "Enter" && (ctrlKey || metaKey) && form.requestSubmit());
  language.onchange = () => keep("language", language.value);
  form.onchange = () => {
    keep("way of submitting", way.value);
    say(complaint, "");
  };
  // Choosing the file that is already there would not read it again.
  picker.onclick = () => void (picker.value = "");
  way.value = recall("way of submitting") ?? "paste";

  /** @param {import("./team.js").State} state @param {import("./team.js").Problem} chosen */
  return ({ languages, trouble, is_over }, { label, limits, has_package }) => {
    form.hidden = Boolean(trouble) || !has_package;
    mostKib = limits?.source_kib ?? Infinity;
    say(find("#submit h2"), is_over ? "Upsolve" : "Submit");
    say(button, `Submit ${label}`);
    const offered = languages.map(({ name, extensions }) => [name, extensions[0]]);
    const option = (/** @type {string[]} */ [name, ending]) => new Option(name, ending, false, ending === recall("language"));
    rebuild("#submit select", offered, () => [["Language…", ""], ...offered].map(option));
    if (problem === label) return;
    problem = label;
    [text.value, picker.value] = [recall(draft()) ?? "", ""];
    say(complaint, "");
  };
}
