// Keeps the home page's table of submissions current. The server draws each row.

/**
 * Puts a row in its place, newest first, instead of any row of the same submission.
 * @param {HTMLTableSectionElement} body
 * @param {string} html
 * @param {number} most
 */
function showRow(body, html, most) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const row = template.content.querySelector("tr");
  if (!row) return;
  const idOf = (/** @type {HTMLElement} */ element) => BigInt(element.dataset.id ?? 0);
  const next = [...body.rows].find((old) => idOf(old) <= idOf(row));
  row.classList.add("fresh");
  if (next && idOf(next) === idOf(row)) next.replaceWith(row);
  else body.insertBefore(row, next ?? null);
  while (body.rows.length > most) body.deleteRow(-1);
}

/**
 * @param {HTMLTableSectionElement} body
 * @param {HTMLElement} status
 * @param {HTMLButtonElement} button
 */
function follow(body, status, button) {
  let after = body.dataset.after ?? "";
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
    source = new EventSource(`/events?${new URLSearchParams({ after, zone })}`);
    source.onopen = () => show("live");
    source.onmessage = (event) => {
      after = event.lastEventId;
      document.getElementById("welcome")?.remove();
      showRow(body, event.data, Number(body.dataset.rows));
    };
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
