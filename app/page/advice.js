// Ask for advice, for one turn or for all. The search runs while the picture goes on.

import { byId, html, redraw, sentence } from "./dom.js";
import { adviseThisTurn, gameOf } from "./games.js";
import { holderOf } from "./hand.js";
import { marked, t } from "./language.js";
import { post } from "./server.js";
import { onChange, store, update } from "./store.js";

const VALUES = { win: marked("Proven win"), draw: marked("Proven draw"), loss: marked("Proven loss") };
const SLOW = marked("The very first search is compiled, which takes a while.");
const always = byId("always-advise");

let asked = null;
let busy = false;

// Nobody acts in a round that is over, and advice is on whole moves.
const allowed = (state) => state.game && !state.strict && state.actor && !state.unfinished;

/** The pieces that this device holds, if the game hides them. */
const heldIn = (state) => gameOf(state)?.hand?.(state) ?? { pieces: [] };

/** What the advice depends on, or null if none is wanted. A hand gets it at its holder's turn. */
function question(state) {
  const { actor, board, rules, details, names, eighths, page } = state;
  const { pieces, stale } = heldIn(state);
  if (store.asker !== actor) store.asker = null;
  const wanted = pieces.length ? holderOf(state) === actor && !stale : store.asker || always.checked;
  if (!allowed(state) || actor === state.computer.player || !wanted) return null;
  return JSON.stringify([board, rules, actor, details.hand, pieces, names, eighths, page.language]);
}

async function ask(key) {
  busy = true;
  const message = { hand: heldIn(store.state).pieces.join(" "), player: holderOf(store.state) };
  const advice = await post("/advice", message).catch((error) => ({ error: error.message }));
  busy = false;
  if (key === question(store.state)) store.advice = advice;
  else asked = null;
  update();
}

function describe(advice) {
  if (advice.error) return html("p", {}, sentence(advice.error));
  const estimate = advice.chance == null ? t("Estimate") : t("Estimate: {percent}% to win", { percent: Math.round(advice.chance * 100) });
  const worth = advice.proven ? t(VALUES[advice.value]) : estimate;
  return [
    html("p", {}, html("span", { class: "tag" }, worth), " ", html("strong", {}, advice.move)),
    html("p", {}, advice.reason),
  ];
}

byId("advise").addEventListener("click", adviseThisTurn);
always.addEventListener("change", () => update());

onChange((state) => {
  const key = question(state);
  if (key !== asked) {
    if (store.advice) return update({ advice: null });
    if (!busy) {
      asked = key;
      if (key) ask(key);
    }
  }
  byId("advise").hidden = byId("always").hidden = !allowed(state) || heldIn(state).pieces.length > 0;
  redraw(byId("advice"), [key, store.advice], () =>
    key && (store.advice ? describe(store.advice) : html("p", {}, t("Thinking…"), " ", html("small", { class: "late" }, t(SLOW)))));
});
