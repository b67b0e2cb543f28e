// The line under the picture. Before the first move it is a gauge of how well the camera stands.

import { byId, html, redraw } from "./dom.js";
import { marked, t } from "./language.js";
import { onChange, store } from "./store.js";

const LEVELS = {
  poor: [1, marked("This view will not do.")],
  fair: [2, marked("This view will do.")],
  good: [3, marked("The board is in view, and the view is good.")],
};
const TAPS = [
  marked("Tap the centre of the far left corner cell."),
  marked("Tap the centre of the far right corner cell."),
  marked("Tap the centre of the near right corner cell."),
  marked("Tap the centre of the near left corner cell."),
];

function coaching({ view, feed }) {
  if (store.taps) return t(TAPS[store.taps.length]);
  if (view.no_board) return view.advice.map((advice) => advice.message).join(" ");
  if (view.gauge) return [view.outlines.length && t(LEVELS[view.gauge.level][1]), view.gauge.tip].filter(Boolean).join(" ");
  if (view.advice.length) return view.advice.map((advice) => advice.message).join(" ");
  if (!view.outlines.length) return view.size ? t("Looking for the board…") : "";
  return feed.finished ? t("That is all of {name}.", { name: feed.name }) : `✓ ${t("The board is in view.")}`;
}

onChange((state) => {
  const level = !store.taps && state.view.gauge?.level;
  const text = coaching(state);
  redraw(byId("coaching"), [level, text], () => [
    level && html("meter", { min: 0, low: 1.5, high: 2.5, max: 3, optimum: 3, value: LEVELS[level][0], "aria-label": t("How good the view is") }),
    text,
  ]);
});
