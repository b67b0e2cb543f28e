// Put a question to whoever is at this page, one at a time.

import { byId, html } from "./dom.js";

/** `choices` are [value, label] pairs. Resolves to the chosen value, or to null on Cancel. */
export function ask(question, choices) {
  const dialog = byId("ask");
  byId("ask-title").textContent = question;
  byId("ask-choices").replaceChildren(...choices.map(([value, label]) =>
    html("button", { onclick: () => dialog.close(value) }, label)));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => {
    dialog.addEventListener("close", () => answer(dialog.returnValue || null), { once: true });
  });
}

/** Before anything that ends a game or discards work. `label` says what the button will do. */
export const confirmed = async (question, label) => Boolean(await ask(question, [["yes", label]]));
