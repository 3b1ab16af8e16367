// Fits a whole number of columns into the grid, since an edge through −230 would leave −23.

import { find, setVariables } from "./dom.js";

/** The stylesheet's least width of a column has room for this many characters of a price. */
const USUAL_CHARACTERS = 5;
const CHARACTER_PX = 8;

const frame = find("#grid .scroll");
let books = 0;
let extraPx = 0;

function fit() {
  const style = getComputedStyle(frame);
  const px = (name) => parseFloat(style.getPropertyValue(name));
  // With no width of its own, the column of best prices scrolls like a book's.
  const columns = books + (px("--best-width") ? 0 : 1);
  const room = frame.clientWidth - px("--least-label") - px("--best-width");
  const fitting = Math.max(1, Math.min(columns, Math.floor(room / (px("--least-width") + extraPx))));
  const column = Math.floor(room / fitting);
  setVariables(frame, { columns, column: `${column}px`, spare: `${room - fitting * column}px` });
  frame.classList.toggle("wide", fitting < columns);
}

export function fitColumns(page) {
  const quotes = page.games.flatMap((game) => game.lines).flatMap((line) => line.cells);
  const longest = quotes.reduce((most, quote) => Math.max(most, quote?.price.length + 1 || 0), USUAL_CHARACTERS);
  const extra = (longest - USUAL_CHARACTERS) * CHARACTER_PX;
  if (books === page.books.length && extraPx === extra) return;
  [books, extraPx] = [page.books.length, extra];
  fit();
}

new ResizeObserver(() => requestAnimationFrame(fit)).observe(frame);
