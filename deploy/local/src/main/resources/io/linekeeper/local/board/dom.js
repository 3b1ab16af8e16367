// Builds and updates elements. Text only ever enters the page as a text node or a plain attribute.

export const find = (selector) => document.querySelector(selector);

export function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

export const span = (className) => element("span", className);

export const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

/** Leaves an unchanged node alone, so that the user's selection and the layout survive. */
export function setText(node, text) {
  if (node.textContent !== (text ?? "")) node.textContent = text;
}

/** Sets attributes, and removes those whose value is empty. */
export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === "") node.removeAttribute(name);
    else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
}

/** Sets custom properties, which the page's policy allows where it refuses a style attribute. */
export function setVariables(node, variables) {
  for (const [name, value] of Object.entries(variables)) node.style.setProperty(`--${name}`, value);
}

export function setState(node, state, text = state) {
  setAttributes(node, { "data-state": state });
  setText(node, text);
}

const managed = new WeakMap();

/**
 * Keeps one child for each item, in order, after the parent's other children. An item keeps its
 * child for as long as it keeps its `id`, or its place if it has none.
 */
export function repeat(parent, items, create, update) {
  const focused = document.activeElement;
  const before = managed.get(parent) ?? new Map();
  const after = new Map(items.map((item, place) => [item?.id ?? place, null]));
  before.forEach((node, id) => after.has(id) || node.remove());
  let following = null;
  for (let place = items.length - 1; place >= 0; place--) {
    const id = items[place]?.id ?? place;
    const node = before.get(id) ?? create(items[place]);
    if (node.parentNode !== parent || node.nextSibling !== following) {
      parent.insertBefore(node, following);
    }
    update(node, items[place], place);
    after.set(id, node);
    following = node;
  }
  managed.set(parent, after);
  // An element loses the focus when it is moved.
  if (focused !== document.activeElement && parent.contains(focused)) focused.focus({ preventScroll: true });
}
