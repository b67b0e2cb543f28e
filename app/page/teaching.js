// Teach a set: copy three arrangements, and take a photo of each.

import { mayEndTeaching } from "./at-stake.js";
import { diagram } from "./diagram.js";
import { byId, html, redraw } from "./dom.js";
import { gameOf } from "./games.js";
import { t } from "./language.js";
import { pickPiece } from "./picker.js";
import { act } from "./server.js";
import { onChange, update } from "./store.js";

const card = byId("teaching");
let busy = false;

async function patiently(path, message) {
  busy = true;
  update();
  await act(path, message);
  busy = false;
  update();
}

function instruction({ photo, taken, upright, cells }) {
  if (photo <= taken) return t("Copy this again. Tap a cell if you put something else there.");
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

const button = (label, onclick, kind) => html("button", { class: kind, "data-key": kind === "primary" ? kind : label, disabled: busy, onclick }, label);

/** The photos that have been taken. A tap on one takes it again. */
const retakes = ({ taken, photo, report, version }) => Array.from({ length: taken }, (_, index) => {
  const number = index + 1;
  const onclick = () => patiently("/teach/retake", { photo: number });
  return html("button", { class: "retake", "aria-pressed": `${!report && number === photo}`, disabled: busy, onclick },
    html("img", { src: `/teach/${number}.jpg?${version}`, alt: "" }), t("Retake photo {number}", { number }));
});

function buttons({ report, photo, photos, taken, optional }) {
  const waiting = Math.max(photo, taken) === photos ? t("Learning…") : t("Looking…");
  return [
    button(t("Cancel"), async () => await mayEndTeaching(t("Discard them")) && patiently("/teach/cancel")),
    optional && button(t("Back"), () => patiently("/teach/retake", { photo: null })),
    report && button(t("Add a photo"), () => patiently("/teach/more")),
    report
      ? button(t("Save and play"), () => patiently("/teach/save"), "primary")
      // It names the photo, so that a second tap cannot take the next one.
      : button(busy ? waiting : t("Take the photo"), () => patiently("/teach/photo", { photo }), "primary"),
  ];
}

onChange(({ profile: { teaching } }) => {
  card.hidden = !teaching;
  if (!teaching) return;
  const { name, game, photo, photos, report, cells, taken, version } = teaching;
  redraw(byId("teaching-step"), [name, photo, photos, report, cells], () => report
    ? [html("h2", {}, t("How well I know {name}", { name })), report.map((sentence) => html("p", {}, sentence))]
    : [
      html("h2", {}, t("Photo {photo} of {photos}", teaching)),
      html("p", {}, instruction(teaching)),
      arrangement(teaching),
    ]);
  // Not redrawn when a word changes, which would lose what is being typed in the next field.
  redraw(byId("teaching-words"), [name, game], () => wordFields(teaching));
  redraw(byId("teaching-buttons"), [Boolean(report), photo, photos, taken, busy], () => buttons(teaching));
  redraw(byId("teaching-photos"), [Boolean(report), photo, version, busy], () => retakes(teaching));
});
