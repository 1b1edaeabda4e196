// Where on its host the site is.

/**
 * Such as "/stats" behind a proxy, or else empty. Paths in the server's replies have it already.
 * It is also in the names of what a browser keeps, since one host may have several sites.
 */
export const BASE = new URL("..", import.meta.url).pathname.slice(0, -1);
