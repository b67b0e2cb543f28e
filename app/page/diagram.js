// A clean drawing of a board, turned as the camera sees it. It can be walked with the arrow keys.

import { html } from "./dom.js";
import { gameOf } from "./games.js";
import { t } from "./language.js";
import { SYMBOLS } from "./marks.js";

const CLOCKWISE = ["ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp"];

/** `cells` are as in the state. Without `onPick` the drawing is only to look at. */
export function diagram(state, cells, marks = {}, onPick = null) {
  const game = gameOf(state);
  const { rows, columns, eighths = 0 } = state;
  const squares = cells.map((cell, index) => {
    const kind = marks[cell.name];
    const [symbol, meaning] = SYMBOLS[kind] ?? [];
    return html(onPick ? "button" : "div",
      {
        class: `cell ${kind ?? ""}`,
        "data-key": cell.name,
        "data-piece": cell.piece,
        "aria-label": [cell.name, cell.words, meaning && t(meaning)].filter(Boolean).join(", "),
        title: onPick && cell.words && t("{cell}: {piece}. Tap to correct.", { cell: cell.name, piece: cell.words }),
        tabindex: onPick && (index ? -1 : 0),
        onclick: () => onPick?.(cell),
      },
      cell.piece !== "." && game.drawPiece(cell.piece),
      symbol && html("span", { class: "symbol" }, symbol));
  });

  function walk(event) {
    if (!CLOCKWISE.includes(event.key)) return;
    event.preventDefault();
    const step = [1, columns, -1, -columns][(CLOCKWISE.indexOf(event.key) + 4 - (eighths >> 1)) % 4];
    squares[squares.indexOf(event.target) + step]?.focus();
  }

  const edge = (kind, labels) =>
    html("div", { class: kind, "aria-hidden": "true" }, labels.map((text) => html("span", {}, text)));
  const board = html("div", { class: `board ${state.game} ${eighths % 2 ? "aslant" : ""}` },
    edge("ranks", cells.filter((_, index) => index % columns === 0).map((cell) => cell.name.slice(1))),
    html("div", { class: "cells", role: "group", "aria-label": t("Board"), onkeydown: walk },
      squares, game.decorate?.(state)),
    edge("files", cells.slice(0, columns).map((cell) => cell.name[0])));
  board.style.setProperty("--columns", columns);
  board.style.setProperty("--rows", rows);
  board.style.setProperty("--turn", `${45 * eighths}deg`);
  return html("div", { class: "turntable" }, board);
}

/** Of a game that is looked back on. `position` has its `board`, and `eighths`. */
export function pastDiagram(game, { board, eighths }, marks, onPick) {
  const cells = game.cell_names.map((name, index) => ({ name, piece: board[index] }));
  return diagram({ ...game, eighths }, cells, marks, onPick);
}
