// How each game looks in the page. A game's `panel.js` exports:
//
//   drawPiece(piece), describe(piece)   an SVG and words, from the notation
//   choices(pick, current)              controls that call pick(piece)
//   panel(state)                        what stands under the board
//
// and as it needs: standing(state, player), threats(state), decorate(state), hand(state) if hands
// are hidden, and the flags timed and boxesDiffer.

import { store, update } from "./store.js";

export const GAMES = {};

/** Fetches the `panel.js` and `panel.css` of every game that the server knows. */
export async function loadGames() {
  const names = await (await fetch("/games")).json();
  await Promise.all(names.map(async (name) => {
    const style = { rel: "stylesheet", href: `/games/${name}/panel.css` };
    document.head.append(Object.assign(document.createElement("link"), style));
    GAMES[name] = await import(`/games/${name}/panel.js`);
  }));
}

export const gameOf = (state) => GAMES[state.game];

export const adviseThisTurn = () => update({ asker: store.state.actor });
