// The controls that put a stored game right. Each is given `amend(input)`, which posts the change.

import { confirmed } from "./ask.js";
import { html, toast } from "./dom.js";
import { gameOf } from "./games.js";
import { t } from "./language.js";
import { pickPiece } from "./picker.js";
import { report } from "./report.js";
import { share } from "./sharing.js";

const names = html("dialog", { id: "rename", "aria-labelledby": "rename-title" });
document.body.append(names);

export const openQuestion = ({ question }, amend) => question && html("div", { class: "notice question doubt" },
  html("strong", {}, question.message),
  question.options.map(({ id, label }) =>
    html("button", { onclick: () => amend({ do: "answer", question: question.id, option: id }) }, label)));

/** What a tap on the diagram does. */
export const correcting = (game, step, amend) => (cell) => {
  if (!step.correctable.includes(cell.name)) {
    toast(t("that cell changed later: correct it at the last move"));
    return;
  }
  pickPiece(gameOf(game), t("What is on {cell}?", { cell: cell.name }),
    (piece) => amend({ do: "correct", cell: cell.name, piece }), { current: cell.piece, orEmpty: true });
};

export const amendments = (game, step, amend) => step.amendments.map(({ label, input }) =>
  html("button", { class: "quiet", onclick: () => amend(input) }, label));

function rename(game, amend) {
  const fields = game.names.map((value) => html("input", { value, maxlength: 40, autocomplete: "off" }));
  const save = () => amend({ do: "name_players", names: fields.map((field) => field.value) });
  const swap = () => { [fields[0].value, fields[1].value] = [fields[1].value, fields[0].value]; };
  names.replaceChildren(
    html("h2", { id: "rename-title" }, t("Who played this game?")),
    html("form", { method: "dialog", onsubmit: save },
      html("div", { class: "fields" }, fields.map((field, index) => html("label", {}, t("Player {number}", { number: index + 1 }), field))),
      html("small", {}, t("Player 1 made the first move.")),
      html("div", { class: "row reversed" },
        html("button", { class: "primary" }, t("Save players")),
        html("button", { type: "button", onclick: () => names.close() }, t("Cancel")),
        fields.length === 2 && html("button", { type: "button", class: "quiet", onclick: swap }, t("Swap them")))));
  names.showModal();
}

async function remove(game, amend) {
  if (await confirmed(t("Delete this game and its photos? That cannot be undone."), t("Delete the game"))) amend(null);
}

export const gameButtons = (game, amend) => html("div", { class: "row whole" },
  game.id && [
    html("small", {}, t("Tap the drawn board to correct a piece.")),
    game.amended && html("button", { onclick: () => amend({ do: "revert" }) }, t("Undo the last correction")),
    html("button", { onclick: () => rename(game, amend) }, t("Rename")),
    html("button", { onclick: () => report(game.id) }, t("Report a mistake")),
    html("button", { onclick: () => remove(game, amend) }, t("Delete")),
  ],
  html("button", { class: "primary", onclick: () => share(game.id ? [game.id] : []) }, t("Share")));
