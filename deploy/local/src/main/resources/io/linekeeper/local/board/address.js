// What the reader wants to see. It lives in the page's address, so a reload or a link keeps it.

const NAMES = ["feed", "market", "search", "page", "open"];

let listener = () => {};
let lastChanged = "";

/** Each of the names with its text. Pages count from 1, and empty is the first. */
export function wanted() {
  const address = new URLSearchParams(location.search);
  const view = Object.fromEntries(NAMES.map((name) => [name, address.get(name) ?? ""]));
  return { ...view, page: /^\d{1,9}$/.test(view.page) ? view.page : "" };
}

export function queryOf(view) {
  return new URLSearchParams(Object.entries(view).filter(([, text]) => text !== "")).toString();
}

/** Makes a step that Back undoes. The letters of one search are a single step. */
export function want(change) {
  const query = queryOf({ ...wanted(), ...change });
  if (query === queryOf(wanted())) return;
  const [changed] = Object.keys(change);
  const step = changed === "search" && lastChanged === "search" ? "replaceState" : "pushState";
  history[step](null, "", query ? `?${query}` : location.pathname);
  lastChanged = changed;
  listener();
}

export function onWanted(callback) {
  listener = callback;
}

addEventListener("popstate", () => {
  lastChanged = "";
  listener();
});
