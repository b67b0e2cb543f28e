// A card for each person: whose turn it is, and the evening's score.

import { html, redraw } from "./dom.js";
import { gameOf } from "./games.js";
import { t } from "./language.js";
import { playerName } from "./store.js";

export const hasPeople = (state) => state.people.some(Boolean) || state.computer.seat;

/** People keep their places from game to game. Bare numbers stay in order. */
export const placeOf = (state, player) => (hasPeople(state) ? state.seats[player - 1] : player);

function card(state, game, player) {
  const won = state.guessed ? ["★?", t("Winner, I think")] : ["★", t("Winner")];
  const status = state.winner === player ? won : state.actor === player && ["▶", t("To play")];
  const wins = state.wins[state.seats[player - 1] - 1];
  return html("div", { class: `player ${status ? "active" : ""}` },
    html("strong", {}, playerName(state, player)),
    status && html("small", { "aria-label": status[1] }, status[0], html("span", {}, ` ${status[1]}`)),
    (state.draws > 0 || state.wins.some(Boolean)) && html("span", { class: "wins", title: t("Games won this evening") }, wins),
    game.standing?.(state, player));
}

export function playerCards(element, state) {
  const { game, details, names, seats, wins, draws, actor, winner, guessed, computer } = state;
  const players = seats.map((_, index) => index + 1).sort((a, b) => placeOf(state, a) - placeOf(state, b));
  redraw(element, [game, names, seats, computer.seat, state.computer_player, actor, wins, draws, winner, guessed, details], () => [
    players.map((each) => card(state, gameOf(state), each)),
    draws > 0 && html("small", { class: "draws" }, t("Draws: {draws}", { draws })),
  ]);
}
