// Keeps the home page's table of submissions current. The server draws each row.

import { BASE } from "./base-path.js";

/**
 * Makes the table hold these submissions. A row that is as it was stays, and so keeps the focus.
 * @param {HTMLTableSectionElement} body
 * @param {string[]} ids
 * @param {string} html The rows that are new or may have changed.
 */
function showRows(body, ids, html) {
  const sent = document.createElement("tbody");
  sent.innerHTML = html;
  const rows = new Map([...body.rows].map((row) => [row.dataset.id, row]));
  for (const row of sent.rows) {
    if (rows.get(row.dataset.id)?.innerHTML === row.innerHTML) continue;
    row.classList.add("fresh");
    rows.set(row.dataset.id, row);
  }
  const wanted = ids.flatMap((id) => rows.get(id) ?? []);
  for (const row of [...body.rows]) if (!wanted.includes(row)) row.remove();
  wanted.forEach((row, index) => body.rows[index] === row || body.insertBefore(row, body.rows[index] ?? null));
}

/**
 * @param {HTMLTableSectionElement} body
 * @param {HTMLElement} status
 * @param {HTMLButtonElement} button
 */
function follow(body, status, button) {
  let paused = false;
  /** @type {EventSource | undefined} */
  let source;

  /** @param {string} state */
  const show = (state) => {
    status.textContent = state;
    status.dataset.state = state;
  };

  const connect = () => {
    source?.close();
    // A hidden tab would hold one of the browser's few connections to the site.
    if (paused || document.hidden) return show("paused");
    const zone = new URLSearchParams(location.search).get("zone") ?? "";
    source = new EventSource(`${BASE}/events?${new URLSearchParams({ zone })}`);
    let html = "";
    source.onopen = () => show("live");
    source.onmessage = ({ data }) => (html += data);
    source.addEventListener("order", ({ data }) => {
      showRows(body, JSON.parse(data), html);
      html = "";
      if (body.rows.length > 0) document.getElementById("welcome")?.remove();
    });
    source.onerror = () => {
      show("reconnecting");
      // The browser tries again by itself, except after a reply such as a proxy's 502.
      if (source?.readyState === EventSource.CLOSED) setTimeout(connect, 3000);
    };
  };

  button.hidden = false;
  button.addEventListener("click", () => {
    paused = !paused;
    button.textContent = paused ? "Resume" : "Pause";
    connect();
  });
  document.addEventListener("visibilitychange", connect);
  connect();
}

const [body, status, button] = ["live", "live-status", "live-pause"].map((id) => document.getElementById(id));
if (body instanceof HTMLTableSectionElement && status && button instanceof HTMLButtonElement) {
  follow(body, status, button);
}
