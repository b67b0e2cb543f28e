// The board as the referee has it: the diagram, and the game's own panel.

import { diagram } from "./diagram.js";
import { byId, redraw } from "./dom.js";
import { gameOf } from "./games.js";
import { holderOf } from "./hand.js";
import { t } from "./language.js";
import { marksOf } from "./marks.js";
import { pickPiece } from "./picker.js";
import { offerToLearn } from "./profiles.js";
import { input } from "./server.js";
import { onChange, store } from "./store.js";

function correct(cell) {
  const send = async (piece) => await input({ do: "correct", cell: cell.name, piece }) && offerToLearn(cell.name);
  const title = t("What is on {cell}?", { cell: cell.name });
  pickPiece(gameOf(store.state), title, send, { current: cell.piece, orEmpty: true });
}

onChange((state) => {
  const game = gameOf(state);
  byId("table").hidden = !game;
  if (!game) return;
  const { cells, details, names, player, over, strict, eighths } = state;
  const marks = marksOf(state);
  redraw(byId("diagram"), [cells, marks, eighths], () => diagram(state, cells, marks, store.readOnly ? null : correct));
  const standing = [state.game, names, state.seats, player, over, details, state.computer, strict, state.acts];
  redraw(byId("game-panel"), [standing, store.advice, game.hand?.(state), holderOf(state)], () =>
    !(store.readOnly && game.hand) && game.panel(state));
});
