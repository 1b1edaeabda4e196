// Sends the files of an old contest, with the form's fields on how to read them.

import { find, request } from "./practice.js";

/** @param {HTMLFormElement} form @param {string} path @param {string} key @param {Record<string, string>} more Further parameters. */
export async function upload(form, path, key, more = {}) {
  const text = (/** @type {string} */ name) => `${new FormData(form).get(name) ?? ""}`.trim();
  const input = (/** @type {string} */ name) => find(`#${form.id} [name=${name}]`, HTMLInputElement);
  const [file] = input("file").files ?? [];
  if (!file) throw new Error("Choose the file of a scoreboard or a feed.");
  const query = new URLSearchParams({ ...more, name: file.name.replace(/\.\w+$/, "") });
  for (const name of ["cells", "table", "recount"].filter(text)) query.set(name, text(name));
  const files = new FormData();
  for (const name of ["file", "results"]) {
    for (const each of input(name).files ?? []) {
      // A browser will not read a file that has changed since it was chosen.
      const bytes = await each.arrayBuffer().catch(() => {
        input(name).value = "";
        throw new Error(`${each.name} has been changed or moved since you chose it. Choose it again.`);
      });
      files.append(name, new Blob([bytes]), each.name);
    }
  }
  return request("POST", `${path}?${query}`, key, files).catch((error) => {
    // The remedy may name one of these fields.
    if (error.status === 400) find("#reading", HTMLDetailsElement).open = true;
    throw error;
  });
}
