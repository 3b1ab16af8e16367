// One book's price: it flashes when it moves, and is grey unless it can be acted on.

import { element, setAttributes, setText, span } from "./dom.js";
import { sentences, signed } from "./format.js";

const FLASH_MS = 1400;
const ARROW_MS = 4000;
const FLAWS = { off: "not offerable", exp: "expired", quiet: "quiet book" };
const MOVES = { up: "rose", down: "fell", points: "points moved" };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** By cell: its last quote, and its last move. */
const memory = new WeakMap();

export const createCell = () => element("td", "cell", span("points"), span("price"));

export const createBest = () => element("td", "best", span("points"), span("price"), span("where"));

function drawQuote(cell, quote, handicap) {
  const [points, price] = cell.children;
  setText(points, quote?.points && handicap ? signed(quote.points) : quote?.points);
  setText(price, quote?.price ? signed(quote.price) : "–");
  cell.classList.toggle("none", !quote);
}

export function drawBest(cell, best, handicap) {
  drawQuote(cell, best, handicap);
  setText(cell.lastChild, best?.book);
}

export function drawCell(cell, quote, handicap, lost) {
  const last = memory.get(cell) ?? {};
  const move = quote && last.quote && moveBetween(last.quote, quote);
  const next = { ...last, ...(quote && { quote }), ...(move && { move, movedAtMs: Date.now() }) };
  memory.set(cell, next);

  const untrusted = Boolean(quote) && (lost || !quote.trusted);
  const grey = untrusted || Boolean(quote?.flaw);
  const best = Boolean(quote?.best) && !grey;
  const arrow = quote && !lost && Date.now() - next.movedAtMs < ARROW_MS ? next.move : null;
  drawQuote(cell, quote, handicap);
  cell.classList.toggle("grey", grey);
  cell.classList.toggle("untrusted", untrusted);
  cell.classList.toggle("top", best);
  const marks = [best && "best price", untrusted && "not trusted", FLAWS[quote?.flaw], MOVES[arrow]];
  const words = marks.filter(Boolean).join(", ");
  setAttributes(cell, {
    "data-move": arrow,
    "data-flaw": quote?.flaw,
    "aria-label": words && `${sentences(cell.firstChild.textContent, cell.lastChild.textContent)}, ${words}`,
    title: words,
  });
  if (move && !grey && !stillness.matches) {
    const backgroundColor = "color-mix(in srgb, var(--move) 26%, transparent)";
    cell.animate({ backgroundColor, offset: 0 }, { duration: FLASH_MS, easing: "ease-in" });
  }
}

/** Prices at different points do not compare, so a move of the points has no direction. */
function moveBetween(before, after) {
  if (Number(before.points) !== Number(after.points)) return "points";
  const change = before.price && after.price ? Number(after.price) - Number(before.price) : 0;
  return change > 0 ? "up" : change < 0 ? "down" : null;
}
