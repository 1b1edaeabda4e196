// The teams' links, as a coach hands them out.

import { copyButton, make } from "./practice.js";

/** Whether the links that this page shows would open on no other device. */
export const isOnlyHere = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

/** A link and its button to copy it. @param {{name: string, page: string | null}} team */
export function linkParts({ name, page }) {
  const link = make("a", { className: "grow small", href: `${page}`, target: "_blank" }, location.origin + page);
  return [link, copyButton(link, `the link of ${name}`)];
}
