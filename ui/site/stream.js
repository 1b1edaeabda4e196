// Keeps a contest's event stream open, and tells a server that refuses it from one that is down.

import { parts, sentence } from "./practice.js";

/** The server speaks every ten seconds, so after this much silence the connection is dead. */
const SILENCE = 25_000;
const [RETRY, SLOW_RETRY] = [2000, 10_000];

/** Why the server refuses a stream, if it does. An EventSource does not tell. @param {string} url */
async function refusalOf(url) {
  const reply = await fetch(url, { signal: AbortSignal.timeout(5000) }).catch(() => null);
  if (!reply || reply.status < 400 || reply.status >= 500) return void reply?.body?.cancel();
  if (reply.status === 404) return "This contest is gone.";
  const answer = await reply.json().catch(() => null);
  return parts(`${answer?.error ?? `the server answered with status ${reply.status}`}`, "\nhelp: ").map(sentence).join(" ");
}

/**
 * A stream stays "stopped", with the server's reason, until it opens again.
 * @param {string} url
 * @param {{board: (message: any) => void, clock: (state: import("./practice.js").ClockState) => void,
 *   state: (state: "connecting" | "live" | "reconnecting" | "stopped", reason?: string) => void}} show
 */
export function follow(url, show) {
  /** @type {EventSource | undefined} */
  let source;
  /** @type {string | undefined} */
  let reason;
  let watchdog = 0;

  /** @param {number} milliseconds */
  function reconnectIn(milliseconds) {
    clearTimeout(watchdog);
    watchdog = setTimeout(connect, milliseconds);
  }

  function connect() {
    source?.close();
    clearTimeout(watchdog);
    // A hidden tab would hold one of the browser's few connections to the site.
    if (document.hidden) return;
    if (!reason) show.state(source ? "reconnecting" : "connecting");
    reconnectIn(SILENCE);
    const opened = (source = new EventSource(url));
    opened.addEventListener("board", ({ data }) => show.board(JSON.parse(data)));
    opened.addEventListener("clock", ({ data }) => {
      reason = undefined;
      show.clock(JSON.parse(data));
      show.state("live");
      reconnectIn(SILENCE);
    });
    opened.onerror = async () => {
      opened.close();
      if (!reason) show.state("reconnecting");
      const refusal = await refusalOf(url);
      if (source !== opened) return;
      if (refusal) show.state("stopped", (reason = refusal));
      reconnectIn(refusal ? SLOW_RETRY : RETRY);
    };
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}
