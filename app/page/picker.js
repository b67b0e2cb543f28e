// Ask which piece is meant.

import { byId, html } from "./dom.js";
import { t } from "./language.js";
import { inTheirWords } from "./words.js";

/** `onPick` is given a piece in notation, or "." if `orEmpty` is set and that is chosen. */
export function pickPiece(game, title, onPick, { current = ".", orEmpty = false } = {}) {
  const dialog = byId("picker");
  const pick = (piece) => {
    dialog.close();
    onPick(piece);
  };
  byId("picker-title").textContent = title;
  byId("picker-choices").replaceChildren(html("div", { class: "choices" },
    game.choices(pick, current),
    orEmpty && html("button", { onclick: () => pick(".") }, t("It is empty"))));
  dialog.showModal();
}

export function pieceButton(game, piece, attributes, ...extras) {
  const words = inTheirWords(game.describe(piece));
  return html("button",
    { class: "piece", "data-key": piece, "aria-label": words, title: words, ...attributes },
    game.drawPiece(piece), extras);
}
