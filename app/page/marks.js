// What to point out on the board. Each kind has a symbol as well as a colour.

import { gameOf } from "./games.js";
import { marked } from "./language.js";
import { store } from "./store.js";

export const SYMBOLS = {
  line: ["★", marked("in the winning group")],
  fault: ["!", marked("at fault")],
  advised: ["➜", marked("advised")],
  computer: ["➜", marked("the computer's move")],
  threat: ["▲", marked("threatened")],
  changed: ["➜", marked("to change")],
  played: ["•", marked("just played")],
  asked: ["?", marked("asked about")],
  unsure: ["?", marked("unsure")],
  unseen: ["×", marked("may be hidden")],
};

/** From the cells of each kind to the kind of each cell. A later kind goes before an earlier. */
export const byCell = (kinds) => Object.fromEntries(
  Object.entries(kinds).flatMap(([kind, cells]) => (cells ?? []).map((cell) => [cell, kind])),
);

export const marksOf = (state) => byCell({
  unseen: state.view.gauge?.hidden,
  unsure: state.cells.filter((cell) => cell.unsure).map((cell) => cell.name),
  threat: gameOf(state)?.threats?.(state),
  computer: state.computer.cells,
  advised: store.advice?.cells,
  fault: state.fault?.cells,
  line: state.line,
  asked: state.question?.cells,
});

/** Each is [from, to, kind]: a piece that must go back, or that is to be moved. */
export const arrowsOf = (state) =>
  Object.entries({ fault: state.fault, computer: state.computer, advised: store.advice })
    .flatMap(([kind, source]) => (source?.arrows ?? []).map((ends) => [...ends, kind]));
