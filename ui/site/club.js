// The club's key, which this browser keeps once the season's link has been opened in it.

import { BASE } from "./base-path.js";
import { make, request } from "./practice.js";

export const CLUB_KEY = `${BASE}key of the club`;

/** @param {string} method @param {string} path Below /api/v1. @param {unknown} [body] */
export const askAsClub = (method, path, body) => request(method, path, localStorage.getItem(CLUB_KEY) ?? "", body);

/** A name, with quieter lines below it. @param {Node | string} name @param {...(Node | string | false | null)} lines */
export const about = (name, ...lines) =>
  make("div", { className: "about" }, make("b", {}, make("bdi", {}, name)), ...lines.flatMap((line) => (line ? make("p", { className: "quiet small" }, line) : [])));
