// The dialog that a topic, a repair or a reject opens into.

import { want, wanted } from "./address.js";
import { element, find, repeat, setText } from "./dom.js";
import { dateAndTime, joined, sentences, timeOfDay } from "./format.js";

const dialog = find("dialog");
let shownId = "";

find("#close").addEventListener("click", () => want({ open: "" }));
// "close" comes late, when a new answer may have opened the dialog again, and "cancel" not always.
dialog.addEventListener("cancel", () => want({ open: "" }));
dialog.addEventListener("close", () => dialog.open || want({ open: "" }));
dialog.addEventListener("click", (event) => event.target === dialog && want({ open: "" }));

export function opener(id, className, ...children) {
  const button = element("button", className, ...children);
  button.setAttribute("aria-haspopup", "dialog");
  button.addEventListener("click", () => want({ open: id }));
  return button;
}

export function drawDetails({ opened, topics, lost }) {
  const { open } = wanted();
  if (!open) {
    shownId = "";
    return dialog.close();
  }
  const topic = topics.find(({ name }) => name === open);
  const details = topic ? ofTopic(topic) : opened?.id === open ? opened : null;
  const found = details?.facts.length > 0;
  if (!details && !lost) return;
  // What has left the list while it is being read stays as it was.
  if (found || shownId !== open) drawFacts(details ?? { title: "Details", facts: [] });
  shownId = open;
  setText(find("#outdated"), lost ? "The board does not answer, so this is not updated." : details.whyGone);
  if (!dialog.open) dialog.showModal();
}

function drawFacts({ title, facts }) {
  setText(find("#opened"), title);
  const create = () => element("div", "", element("dt"), element("dd"));
  repeat(find("dialog dl"), facts, create, (node, { name, text, atMs, verbatim }) => {
    setText(node.firstChild, name);
    setText(node.lastChild, atMs ? dateAndTime(atMs) : text);
    node.classList.toggle("verbatim", Boolean(verbatim));
  });
}

function ofTopic({ name, state, reason, detail, unprovenScopes, staleBooks, timeline }) {
  const past = timeline.map((each) => `${timeOfDay(each.fromMs)}  ${joined(each.state, each.reason)}`);
  const facts = [
    { name: "State", text: state },
    { name: "Reason", text: sentences(reason && `${reason}:`, detail) },
    { name: "Unproven scopes", text: unprovenScopes.join(", ") },
    { name: "Quiet books", text: staleBooks.join(", ") },
    { name: "Last 5 minutes", text: past.reverse().join("\n") },
  ];
  return { title: name, facts: facts.filter((fact) => fact.text) };
}
