// One page of games, with a row for each side of a market and a column for each book.

import { queryOf, want, wanted } from "./address.js";
import { createBest, createCell, drawBest, drawCell } from "./cell.js";
import { fitColumns } from "./columns.js";
import { element, find, repeat, setAttributes, setState, setText, span } from "./dom.js";
import { count, counted, dayAndTime, joined, sentences, signed } from "./format.js";

let shownPage = 1;
let lastPage = 1;
let shownQuery = "";

function turn(pages) {
  shownPage = Math.max(1, Math.min(shownPage + pages, lastPage));
  want({ page: shownPage > 1 ? shownPage : "" });
}

find("#market").addEventListener("change", (event) => want({ market: event.target.value, page: "" }));
find("#search").addEventListener("input", (event) => want({ search: event.target.value, page: "" }));
find("#previous").addEventListener("click", () => turn(-1));
find("#next").addEventListener("click", () => turn(1));

/** Follows the address, before the answer to it has come. */
export function drawControls() {
  const query = queryOf({ ...wanted(), open: "" });
  if (find("#search").value !== wanted().search) find("#search").value = wanted().search;
  if (query !== shownQuery) find("#grid .scroll").scrollTop = 0;
  shownQuery = query;
}

export function drawGrid({ grid, topics, lost }) {
  const { page } = grid;
  const sources = (names) => topics.filter((topic) => names.includes(topic.name));
  const troubled = sources(grid.topics).filter((topic) => topic.state !== "live");
  drawTabs(grid, sources);
  drawMenus(page);
  drawWarning(grid, troubled, lost);
  setText(find("#grid .empty"), page.games.length > 0 ? "" : lost ? "The board does not answer." : grid.whyEmpty);
  find("#grid table").hidden = page.games.length === 0;

  fitColumns(page);
  repeat(find("#grid thead tr"), page.books, createHeading, (heading, book) => {
    setText(heading.firstChild, book.name);
    setText(heading.lastChild, joined(book.feed, book.note));
  });
  repeat(find("#grid table"), page.games, createGame, (body, game) => drawGame(body, game, page.books, lost));
}

/** A tab has the state of its worst topic, and the topics come worst first. */
function drawTabs(grid, sources) {
  const all = { id: "", topics: grid.feeds.flatMap((feed) => feed.topics) };
  const only = grid.feeds.length === 1 && grid.feeds[0];
  const chosen = grid.feed || (only ? only.id : "");
  repeat(find("#tabs"), grid.feeds.length > 1 ? [all, ...grid.feeds] : grid.feeds, createTab, (tab, feed) => {
    setState(tab, sources(feed.topics)[0]?.state ?? "unknown", feed.id || "All feeds");
    setAttributes(tab, { "aria-pressed": feed.id === chosen });
  });
}

function createTab({ id }) {
  const tab = element("button", "state");
  tab.addEventListener("click", () => want({ feed: id, page: "" }));
  return tab;
}

function drawMenus(page) {
  const { market } = wanted();
  // The chosen market stays on offer after its last price has gone.
  const markets = [...new Set(["", ...page.markets, market])].map((id) => ({ id }));
  repeat(find("#market"), markets, ({ id }) => new Option(id || "Main markets", id), (option, { id }) => {
    if (id === market && !option.selected) option.selected = true;
  });
  [shownPage, lastPage] = [page.number, page.pages];
  setText(find("#count"), page.prices > 0 ? `${counted(page.matches, "game")} · ${counted(page.prices, "price")}` : "");
  setText(find("#page"), `${count(page.number)} / ${count(page.pages)}`);
  // A disabled button would drop the keyboard's focus on the last page.
  setAttributes(find("#previous"), { "aria-disabled": page.number === 1 });
  setAttributes(find("#next"), { "aria-disabled": page.number === page.pages });
}

function drawWarning(grid, troubled, lost) {
  const [state, lead, rest] = warningOf(troubled, lost);
  find("#trust").hidden = grid.topics.length === 0;
  setAttributes(find("#trust"), { "data-state": state });
  setText(find("#trust b"), lead);
  setText(find("#trust span"), rest);
}

function warningOf([worst, ...others], lost) {
  if (lost) return ["down", "Do not act on these prices.", "The board does not answer."];
  if (!worst) return ["live", "Live.", "Act only on prices that are not grey."];
  const said = ({ name, state, reason }) => `${name} is ${state}${reason && ` (${reason})`}.`;
  return [worst.state, "Do not act on hatched prices.", sentences(said(worst), worst.detail, ...others.map(said))];
}

function createHeading() {
  const heading = element("th", "book", span("name"), span("note"));
  heading.scope = "col";
  return heading;
}

function createGame() {
  const heading = element("th", "", element("div", "", span("title"), " ", span("note")));
  heading.scope = "rowgroup";
  return element("tbody", "", element("tr", "game", heading));
}

function createLine() {
  const label = element("th", "label", element("div", "", span("market"), span("selection")));
  label.scope = "row";
  return element("tr", "line", label, createBest());
}

function drawGame(body, game, books, lost) {
  const heading = body.firstChild.firstChild;
  const inPlay = game.lines.every((line) => line.inPlay);
  const more = game.moreLines > 0 && `${counted(game.moreLines, "more row")}: search to narrow`;
  setAttributes(heading, { colspan: books.length + 2 });
  setText(heading.firstChild.firstChild, game.title);
  setText(heading.firstChild.lastChild, joined(game.league, dayAndTime(game.startMs), inPlay && "in play", more));

  repeat(body, game.lines, createLine, (row, line, place) => {
    const [label, best] = row.children;
    const above = game.lines[place - 1];
    const market = joined(line.market, line.inPlay && !inPlay && "in play");
    row.classList.toggle("first", above?.market !== line.market || above.inPlay !== line.inPlay);
    row.classList.toggle("minor", !line.main || market !== line.market);
    setText(label.firstChild.firstChild, market);
    setText(label.firstChild.lastChild, sentences(line.selection, line.handicap ? signed(line.rung) : line.rung));
    drawBest(best, lost ? null : line.best, line.handicap);
    const cells = books.map(({ id }, column) => ({ id, quote: line.cells[column] }));
    repeat(row, cells, createCell, (cell, { quote }) => drawCell(cell, quote, line.handicap, lost));
  });
}
