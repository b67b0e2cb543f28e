// When a game has ended: each call that was missed, with who, when, and the line on its photo.

import { pastDiagram } from "./diagram.js";
import { byId, html, redraw } from "./dom.js";
import { t } from "./language.js";
import { byCell } from "./marks.js";
import { markedPhoto } from "./markings.js";
import { onChange, store, update } from "./store.js";

let dismissed = null;

export function missedCall(game, missed) {
  const marks = byCell({ line: missed.cells });
  const when = missed.move ? t("Move {move}", { move: missed.move }) : t("Before I looked");
  return html("figure", { class: "missed" },
    missed.photo ? markedPhoto(missed.photo, game, marks, missed.message) : pastDiagram(game, missed, marks),
    html("figcaption", {}, html("span", { class: "tag" }, when), " ", missed.message));
}

onChange(({ recap, line }) => {
  // With no photo kept, the live picture shows a line that still stands better than a diagram can.
  const shown = recap?.missed.filter((one) => one.photo || !one.cells.every((cell) => line.includes(cell))) ?? [];
  const key = recap && JSON.stringify([recap.id, shown.map((one) => one.board)]);
  dismissed = key === dismissed ? dismissed : null;
  const dismiss = () => {
    dismissed = key;
    update();
  };
  byId("recap").hidden = !shown.length || dismissed !== null || Boolean(store.taps);
  redraw(byId("recap"), shown, () => [
    html("div", { class: "row" }, html("h2", {}, t("Missed calls")),
      !store.readOnly && html("button", { onclick: dismiss }, t("Back to the camera"))),
    html("div", { class: "gallery" }, shown.map((missed) => missedCall(recap, missed))),
  ]);
});
