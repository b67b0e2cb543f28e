// The players' cards and buttons.

import { mayEndGame } from "./at-stake.js";
import { hasPeople, placeOf, playerCards } from "./cards.js";
import { byId, html, redraw } from "./dom.js";
import { gameOf } from "./games.js";
import { marked, t } from "./language.js";
import { withShortNames } from "./names.js";
import { inputOnce } from "./server.js";
import { onChange, playerName, store } from "./store.js";

function button(state, { label, action, player }) {
  const [call, id] = [action === "call", `${action} ${player}`];
  const key = call ? `call ${player}` : action;
  const onclick = async () => (action !== "end" || await mayEndGame(label))
    && inputOnce(key, call ? { do: "call", player } : { do: "press", action, player, turn: state.player });
  if (!call) return html("button", { "data-key": id, onclick }, label);
  const shortcut = placeOf(state, player);
  return html("button", { class: "call", "data-key": id, "aria-keyshortcuts": shortcut, onclick },
    withShortNames(state, label), html("kbd", { "aria-hidden": "true" }, shortcut));
}

function starters(state, players) {
  const label = state.moves ? marked("Actually, {name} placed first") : marked("Let {name} place first");
  return hasPeople(state) && players.slice(1).map((player) => html("button",
    { class: "quiet", "data-key": `first ${player}`, onclick: () => inputOnce("starter", { do: "starter", seat: state.seats[player - 1] }) },
    t(label, { name: playerName(state, player) })));
}

document.addEventListener("keydown", (event) => {
  const busy = event.target.closest("input, select, dialog");
  if (busy || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // By the key's place too: the top row of a French keyboard gives no digits without Shift.
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key;
  byId("buttons")?.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`)?.click();
});

byId("undo").addEventListener("click", () => inputOnce("undo", { do: "undo" }));

onChange((state) => {
  const game = gameOf(state);
  byId("play").hidden = !game || Boolean(state.profile.teaching);
  if (!game) return;
  const { names, seats, player, controls } = state;
  const players = seats.map((_, index) => index + 1);
  const standing = [state.game, names, seats, state.computer.seat, player, state.actor, state.unfinished];
  playerCards(byId("players"), state);
  if (store.readOnly) return;
  const calls = controls.filter((one) => one.action === "call").sort((a, b) => placeOf(state, a.player) - placeOf(state, b.player));
  // Whose turn it is only needs mending, unless a move is half made or nobody knows.
  const rare = state.actor && !state.unfinished ? ["credit", "turn"] : ["credit"];
  const mending = controls.filter((one) => rare.includes(one.action));
  const others = controls.filter((one) => !calls.includes(one) && !mending.includes(one));
  redraw(byId("buttons"), [standing, controls], () => [...calls, ...others].map((one) => button(state, one)));
  redraw(byId("mending"), [standing, controls, state.moves > 0], () => [
    mending.map((one) => button(state, one)),
    starters(state, players),
  ]);
});
