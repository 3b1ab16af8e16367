// Each topic's state, reason and timeline. The server puts the worst first.

import { opener } from "./details.js";
import { element, find, repeat, setAttributes, setState, setText, setVariables, span } from "./dom.js";
import { age, count, counted, joined, sentences, timeOfDay } from "./format.js";

/** In these states nothing tells the page of the topic's present. */
const UNHEARD = ["expired", "unknown", "reading"];

export const isMending = (topic) => ["syncing", "reading"].includes(topic.state);

/** Most reconnects are over by then. */
const PASSING_MS = 10000;

const isStuck = (topic, now) =>
  topic.state === "halted" || (topic.state !== "live" && !isMending(topic) && now - topic.since > PASSING_MS);

const createRow = ({ id }) =>
  element(
    "tr",
    "",
    element("th", "name", opener(id, "", id)),
    element("td", "verdict", span("state")),
    element("td", "since number"),
    element("td", "why", span("reason"), span("detail")),
    element("td", "history", element("div", "timeline")),
    element("td", "frame number"),
    element("td", "rate number"),
  );

export function drawTopics({ topics, now, windowMs }) {
  const section = find("#topics");
  setVariables(section, { topics: topics.length });
  section.classList.toggle("troubled", topics.some((topic) => isStuck(topic, now)));
  const rows = topics.map((topic) => ({ ...topic, id: topic.name }));
  repeat(find("#topics tbody"), rows, createRow, (row, topic) => {
    const [, verdict, since, why, history, frame, rate] = row.children;
    const heard = !UNHEARD.includes(topic.state);
    setState(verdict.firstChild, topic.state);
    setText(since, topic.since ? age(now - topic.since) : "");
    setText(why.firstChild, topic.reason);
    setText(why.lastChild, explained(topic));
    setText(frame, heard && topic.lastFrameAt ? age(now - topic.lastFrameAt) : "–");
    setText(rate, heard ? count(topic.rates.at(-1)) : "–");
    drawTimeline(history.firstChild, topic.timeline, now - windowMs, windowMs);
  });
}

function explained({ state, detail, liveScopes, unprovenScopes, staleBooks }) {
  const scopes = counted(liveScopes + unprovenScopes.length, "scope");
  return sentences(
    detail,
    state === "syncing" && liveScopes > 0 && `Proven: ${liveScopes} of ${scopes}.`,
    !UNHEARD.includes(state) && staleBooks.length > 0 && `Quiet books: ${staleBooks.join(", ")}.`,
  );
}

function drawTimeline(timeline, stretches, startMs, windowMs) {
  const percent = (ms) => `${((100 * ms) / windowMs).toFixed(1)}%`;
  repeat(timeline, stretches, () => span(""), (node, { state, reason, fromMs, toMs }) => {
    setAttributes(node, { "data-state": state, title: joined(timeOfDay(fromMs), state, reason) });
    node.style.left = percent(Math.max(0, fromMs - startMs));
    node.style.right = percent(startMs + windowMs - toMs);
  });
}
