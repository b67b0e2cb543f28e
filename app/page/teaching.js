// Teach a set: copy three arrangements, and take a photo of each.

import { diagram } from "./diagram.js";
import { byId, html, redraw } from "./dom.js";
import { gameOf } from "./games.js";
import { t } from "./language.js";
import { pickPiece } from "./picker.js";
import { act } from "./server.js";
import { onChange, update } from "./store.js";

const card = byId("teaching");
let busy = false;

async function patiently(path) {
  busy = true;
  update();
  await act(path);
  busy = false;
  update();
}

function instruction({ photo, upright, cells }) {
  const back = upright || photo === 2 ? "" : `${t("Turn the board back to match this.")} `;
  const move = upright ? t("move the camera a little") : t("turn the board so that the camera sees a new side");
  if (photo === 1) return t("Copy this. Tap a cell if you put something else there.");
  if (cells.some((cell) => cell.changed)) return back + t("Change the marked cells, and {move}.", { move });
  return t("Leave the pieces as they are, and {move}.", { move });
}

function arrangement(teaching) {
  const changed = teaching.cells.filter((cell) => cell.changed);
  const marks = Object.fromEntries(changed.map((cell) => [cell.name, "changed"]));
  const put = (cell) => pickPiece(gameOf(teaching), t("What did you put on {cell}?", { cell: cell.name }),
    (piece) => act("/teach/put", { cell: cell.name, piece }), { current: cell.piece, orEmpty: true });
  return diagram({ ...teaching, details: { targets: [] } }, teaching.cells, marks, put);
}

function wordFields({ renamable, words }) {
  const field = (ours) => html("label", {}, t(ours), html("input", {
    "data-key": ours,
    value: words[ours] ?? "",
    placeholder: t(ours),
    maxlength: 24,
    autocomplete: "off",
    onchange: ({ target }) => act("/teach/rename", { ours, theirs: target.value }),
  }));
  return html("div", { class: "fields" }, renamable.flat().map(field));
}

function buttons({ report, photo, photos }) {
  const button = (label, path, kind) =>
    html("button", { class: kind, "data-key": path, disabled: busy, onclick: () => patiently(path) }, label);
  const waiting = photo === photos ? t("Learning…") : t("Looking…");
  return [
    button(t("Cancel"), "/teach/cancel"),
    report && button(t("Add a photo"), "/teach/more"),
    report
      ? button(t("Save and play"), "/teach/save", "primary")
      : button(busy ? waiting : t("Take the photo"), "/teach/photo", "primary"),
  ];
}

onChange(({ profile: { teaching } }) => {
  card.hidden = !teaching;
  if (!teaching) return;
  const { name, game, photo, photos, report, cells } = teaching;
  redraw(byId("teaching-step"), [name, photo, photos, report, cells], () => report
    ? [html("h2", {}, t("How well I know {name}", { name })), report.map((sentence) => html("p", {}, sentence))]
    : [
      html("h2", {}, t("Photo {photo} of {photos}", teaching)),
      html("p", {}, instruction(teaching)),
      arrangement(teaching),
    ]);
  // Not redrawn when a word changes, which would lose what is being typed in the next field.
  redraw(byId("teaching-words"), [name, game], () => wordFields(teaching));
  redraw(byId("teaching-buttons"), [Boolean(report), photo, photos, busy], () => buttons(teaching));
});
