// Players' names, the computer's side, and the rules of a new game.

import { confirmed } from "./ask.js";
import { mayEndGame } from "./at-stake.js";
import { byId, html } from "./dom.js";
import { GAMES } from "./games.js";
import { marked, t } from "./language.js";
import { input } from "./server.js";
import { store } from "./store.js";

const dialog = byId("settings");
const form = byId("settings-form");
const fields = form.elements;
const typed = (tag) => [...byId("names").querySelectorAll(tag)].map((field) => field.value);
const SIDES = {
  "": marked("automatic"),
  left: marked("on the left"),
  right: marked("on the right"),
  near: marked("at the front"),
  far: marked("at the back"),
};
const sideOf = (radians) =>
  radians === null ? "" : ["right", "near", "left", "far"][(Math.round(radians / (Math.PI / 2)) + 4) % 4];

/** The choices for a new game, as the dialog opened with them. */
let offered = null;

function offer(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, text]) => html("option", { value }, text ?? value)));
  if (choices.some(([value]) => value === chosen)) select.value = chosen;
  select.closest("label").hidden = choices.length < 2;
}

/** By seat: a name, and the side of the picture where that person sits. */
function offerPeople(names, sides = []) {
  const count = Number(fields.players.value) || 2;
  byId("names").replaceChildren(...Array.from({ length: count }, (_, index) => [
    html("label", {}, t("Player {number}", { number: index + 1 }),
      html("input", { value: names[index] ?? "", maxlength: 40, autocomplete: "off" })),
    html("label", {}, t("Sits, in the picture"), html("select", {}, Object.entries(SIDES).map(([value, text]) =>
      html("option", { value, selected: value === sides[index] }, t(text))))),
  ]).flat());
}

function offerGame() {
  const { state } = store;
  const name = fields.game.value;
  const game = state.games.find((known) => known.name === name);
  offer(fields.rules, (game?.rule_sets ?? []).map((rules) => [rules, t(rules)]), state.rules);
  offer(fields.players, (game?.player_counts ?? []).map((count) => [count]), state.players);
  fields.minutes.closest("label").hidden = !GAMES[name]?.timed;
  fields.minutes.value = Math.ceil((state.details.time_limit ?? 600) / 60);
  fields.computer.closest(".fields").hidden = Boolean(GAMES[name]?.hand);
}

byId("open-settings").addEventListener("click", () => {
  const { state } = store;
  const games = state.games.map((game) => [game.name, game.title]);
  offer(fields.game, state.game ? games : [["", t("as the camera sees")], ...games], state.game);
  offerGame();
  offerPeople(state.people, state.sides.map(sideOf));
  byId("reset-score").hidden = !state.draws && !state.wins.some(Boolean);
  fields.mode.value = state.mode;
  fields.computer.value = state.computer.seat ?? "";
  fields.strength.value = state.computer.strength;
  offered = JSON.stringify(gameChosen());
  dialog.showModal();
});

/** The computer does not play under the name of the person whose seat it takes. */
function seatComputer() {
  byId("names").querySelectorAll("input").forEach((field, index) => {
    const { people, computer } = store.state;
    if (Number(fields.computer.value) === index + 1 && computer.seat !== index + 1) field.value = "";
    else field.value ||= people[index] ?? "";
  });
}

form.addEventListener("change", ({ target }) => {
  if (target === fields.computer) seatComputer();
  if (target === fields.game) offerGame();
  if (target === fields.game || target === fields.players) {
    offerPeople(typed("input"), typed("select"));
  }
});

byId("reset-score").addEventListener("click", async () =>
  await confirmed(t("Forget this evening's score?"), t("Reset the score")) && await input({ do: "reset_score" }) && dialog.close());

const shown = (field) => !field.closest("[hidden]");

const gameChosen = () => ({
  game: fields.game.value || null,
  rules: fields.rules.value || null,
  players: Number(fields.players.value) || null,
  minutes: (shown(fields.minutes) && Number(fields.minutes.value)) || null,
  mode: fields.mode.value,
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  // Other rules take a new game, whichever button was pressed.
  const afresh = event.submitter?.value === "new" || JSON.stringify(gameChosen()) !== offered;
  if (afresh && !(await mayEndGame(t("End it, and start a new game")))) return;
  const seat = (shown(fields.computer) && Number(fields.computer.value)) || null;
  // A side that is left alone stays as exact as the arms have shown it.
  const sides = typed("select").map((side, index) => (side && side !== sideOf(store.state.sides[index]) ? side : null));
  // The new game comes first, so that the record of the old one keeps its names.
  const done = (!afresh || await input({ do: "new_game", ...gameChosen() }))
    && await input({ do: "rename", names: typed("input") })
    && await input({ do: "sides", sides })
    && await input({ do: "computer", seat, strength: fields.strength.value });
  if (done) dialog.close();
});
