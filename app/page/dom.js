// Build elements. Text always goes in as text, so a player's name can never become markup.

export const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => [children].flat(Infinity).filter((child) => child || child === 0);

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const drawnFrom = new WeakMap();

/** Rebuild an element's children if `inputs` changed. Focus stays on the same `data-key`. */
export function redraw(element, inputs, build) {
  const key = JSON.stringify([inputs, document.documentElement.lang]);
  if (drawnFrom.get(element) === key) return false;
  drawnFrom.set(element, key);
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  const children = present(build());
  // Elements that are kept from the last time are left in place, with their focus and caret.
  const kept = children.length === element.childNodes.length && children.every((child, index) => child === element.childNodes[index]);
  if (kept) return true;
  element.replaceChildren(...children);
  if (focused) element.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus();
  return true;
}

/** Leaves unchanged text alone, which a screen reader would otherwise read out again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** A file's name at its start stays as it is. */
export const sentence = (text) => (/^\S+\.\w+:/.test(text) ? text[0] : text[0].toUpperCase()) + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

let toastTimer;

export function toast(message) {
  const element = byId("toast");
  element.textContent = sentence(message);
  // As a popover it shows above an open dialog.
  element.togglePopover?.(false);
  element.togglePopover?.(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    element.textContent = "";
    element.togglePopover?.(false);
  }, 7000);
}
