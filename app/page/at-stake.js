// Ask before anything that would end a game or discard work.

import { confirmed } from "./ask.js";
import { t } from "./language.js";
import { store } from "./store.js";

/** A game that has begun and has no result. Between two rounds a match's board is empty. */
export const inPlay = (state) => !state.over && (state.moves > 0 || state.cells.some((cell) => cell.piece !== "."));

/** Each resolves to whether to go on. `label` is for the button that does. */
export const mayEndGame = async (label) =>
  !inPlay(store.state) || confirmed(t("This ends the game in play. Go on?"), label);

export const mayEndTeaching = async (label) =>
  !store.state.profile.teaching?.taken || confirmed(t("This discards the photos that you have taken of your set. Go on?"), label);
