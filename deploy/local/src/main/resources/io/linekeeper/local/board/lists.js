// The latest plays, repairs and rejects, newest first.

import { opener } from "./details.js";
import { element, find, repeat, setText, span } from "./dom.js";
import { timeOfDay } from "./format.js";

const PARTS = ["time", "main", "beside", "below", "corner"];

const createPlay = () => element("li", "", element("div", "entry", ...PARTS.map(span)));

const createNotice = ({ id }) => element("li", "", opener(id, "entry", ...PARTS.map(span)));

function drawList(selector, { items, whyEmpty }, lost, create, describe) {
  setText(find(`${selector} .empty`), items.length > 0 ? "" : lost ? "The board does not answer." : whyEmpty);
  find(`${selector} ol`).hidden = items.length === 0;
  repeat(find(`${selector} ol`), items, create, (node, item) => {
    const { grey = false, ...texts } = { time: timeOfDay(item.atMs), ...describe(item) };
    PARTS.forEach((part, place) => setText(node.firstChild.children[place], texts[part]));
    node.classList.toggle("grey", grey);
  });
}

export function drawLists({ plays, repairs, rejects, lost }) {
  drawList("#plays", plays, lost, createPlay, (play) => ({
    main: play.text,
    beside: play.score,
    below: play.game,
    corner: play.moment,
    grey: Boolean(lost) || !play.trusted,
  }));
  const notice = ({ what, subject, detail, outcome }) => ({ main: what, beside: subject, below: detail, corner: outcome });
  drawList("#repairs", repairs, lost, createNotice, notice);
  drawList("#rejects", rejects, lost, createNotice, notice);
}
