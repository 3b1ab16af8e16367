// Asks the server for the visible part of the board a few times a second, and draws it.

import { onWanted, queryOf, wanted } from "./address.js";
import { drawDetails } from "./details.js";
import { find, setState, setText } from "./dom.js";
import { counted, joined, timeOfDay, timeWithZone } from "./format.js";
import { drawControls, drawGrid } from "./grid.js";
import { drawLists } from "./lists.js";
import { drawRates } from "./rates.js";
import { drawTopics, isMending } from "./topics.js";

const POLL_MS = 250;

/** How long the page vouches for what it shows without a new answer. */
const PATIENCE_MS = 2000;

let shown = null;
let answeredAtMs = Date.now();
let asking = false;
let timer = 0;

function draw(view) {
  shown = view;
  document.body.classList.toggle("lost", Boolean(view.lost));
  drawMasthead(view);
  drawTopics(view);
  drawRates(view);
  drawGrid(view);
  drawLists(view);
  drawDetails(view);
}

function drawMasthead({ topics, lost, problem, now }) {
  const others = topics.filter((topic) => topic.state !== "live");
  const tally = (state) => `${others.filter((topic) => topic.state === state).length} ${state}`;
  const verdict = joined(
    `${topics.length - others.length} of ${counted(topics.length, "topic")} live`,
    ...new Set(others.map((topic) => tally(topic.state))),
  );
  const state = others.length === 0 ? "live" : others.every(isMending) ? "syncing" : "down";
  setState(find("#verdict"), state, lost ? "No connection" : verdict);
  setText(find("#problem"), problem);
  setText(find("#clock"), lost ? "" : timeWithZone(now));
  document.title = `${find("#verdict").textContent} · Linekeeper`;
}

function doubtIfSilent() {
  if (shown?.lost || Date.now() - answeredAtMs < PATIENCE_MS) return;
  if (!shown) return setText(find("#problem"), "The board does not answer. Check that it is running.");
  const unknown = { state: "unknown", reason: "", detail: "The board does not answer.", since: 0 };
  draw({
    ...shown,
    lost: true,
    problem: `The board has not answered since ${timeOfDay(shown.now)}. Check that it is running.`,
    topics: shown.topics.map((topic) => ({ ...topic, ...unknown })),
  });
}

async function ask(query) {
  try {
    const response = await fetch(`view?${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

/** One question at a time. The answer to an address that has since changed is not drawn. */
async function poll() {
  if (asking) return;
  asking = true;
  clearTimeout(timer);
  const query = queryOf(wanted());
  const view = await ask(query);
  const overtaken = query !== queryOf(wanted());
  asking = false;
  timer = setTimeout(poll, overtaken ? 0 : POLL_MS);
  if (view && !overtaken) {
    draw(view);
    answeredAtMs = Date.now();
  }
}

function follow() {
  drawControls();
  if (shown) drawDetails(shown);
  poll();
}

onWanted(follow);
setInterval(doubtIfSilent, POLL_MS);
// A hidden tab's timers are slowed, so what it last drew may be old when it comes back.
document.addEventListener("visibilitychange", doubtIfSilent);
follow();
