// The chart of each feed's rows per second. Its scale is logarithmic: a load dwarfs a steady stream.

import { element, find, repeat, setAttributes, setText, svg } from "./dom.js";

const MARGIN = { top: 12, right: 14, bottom: 22, left: 38 };
const compact = new Intl.NumberFormat("en-US", { notation: "compact" }).format;

let size = { width: 0, height: 0 };
new ResizeObserver(([chart]) => (size = chart.contentRect)).observe(find("#rates svg"));

function byFeed(topics) {
  const sums = new Map();
  for (const { feed, rates } of topics) {
    sums.set(feed, rates.map((rate, place) => rate + (sums.get(feed)?.[place] ?? 0)));
  }
  // The topics change places with their states, and a feed must keep its colour.
  return [...sums.keys()].sort().map((id) => ({ id, rates: sums.get(id) }));
}

export function drawRates({ topics, windowMs }) {
  const feeds = byFeed(topics);
  const decades = Math.ceil(Math.log10(Math.max(100, ...feeds.flatMap((feed) => feed.rates))));
  const [left, right] = [MARGIN.left, size.width - MARGIN.right];
  const [top, bottom] = [MARGIN.top, size.height - MARGIN.bottom];
  const x = (share) => (left + share * (right - left)).toFixed(1);
  const y = (rate) => (bottom - ((bottom - top) * Math.log1p(rate)) / Math.log1p(10 ** decades)).toFixed(1);

  const levels = Array.from({ length: decades + 1 }, (_, power) => (power ? 10 ** power : 0));
  const minutes = windowMs / 60000;
  const marks = [
    ...levels.map((rate) => ({
      text: compact(rate),
      label: { x: left - 6, y: y(rate), dy: 3.5, "text-anchor": "end" },
      line: { x1: left, x2: right, y1: y(rate), y2: y(rate) },
    })),
    ...Array.from({ length: minutes + 1 }, (_, ago) => ({
      text: ago ? `−${ago} min` : "now",
      label: { x: x(1 - ago / minutes), y: bottom, dy: 15, "text-anchor": ago ? "middle" : "end" },
      line: { x1: x(1 - ago / minutes), x2: x(1 - ago / minutes), y1: top, y2: bottom },
    })),
  ];
  repeat(find("#rates .axes"), marks, createMark, (node, mark) => {
    setAttributes(node.firstChild, mark.line);
    setAttributes(node.lastChild, mark.label);
    setText(node.lastChild, mark.text);
  });
  repeat(find("#rates .curves"), feeds, () => svg("path"), (path, { rates }) => {
    const points = rates.map((rate, place) => `${x(place / (rates.length - 1))},${y(rate)}`);
    setAttributes(path, { d: `M${points.join(" ")}` });
  });
  repeat(find("#rates .legend"), feeds, () => element("li"), (item, feed) => setText(item, feed.id));
}

function createMark() {
  const mark = svg("g");
  mark.append(svg("line"), svg("text"));
  return mark;
}
