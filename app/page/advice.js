// Ask for advice, for one turn or for all. The search runs while the picture goes on.

import { byId, html, redraw, sentence } from "./dom.js";
import { actorOf, adviseThisTurn, gameOf } from "./games.js";
import { marked, t } from "./language.js";
import { post } from "./server.js";
import { onChange, store, update } from "./store.js";

const VALUES = { win: marked("Proven win"), draw: marked("Proven draw"), loss: marked("Proven loss") };
const SLOW = marked("The very first search is compiled, which takes a while.");
const always = byId("always-advise");

let asked = null;
let busy = false;

const allowed = (state) => state.game && !state.strict && !state.over;

/** What the advice depends on, or null if none is wanted. */
function question(state) {
  const actor = actorOf(state);
  if (store.asker !== actor) store.asker = null;
  if (!allowed(state) || actor === state.computer.player || !(store.asker || always.checked)) return null;
  const { board, rules, details, names, eighths, page } = state;
  return JSON.stringify([board, rules, actor, details.hand, store.hand, store.holder, names, eighths, page.language]);
}

async function ask(key) {
  busy = true;
  const hand = gameOf(store.state).hiddenHands ? store.hand : null;
  const player = store.state.seats.indexOf(store.holder) + 1 || null;
  const advice = await post("/advice", { hand, player }).catch((error) => ({ error: error.message }));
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
  byId("advise").hidden = byId("always").hidden = !allowed(state);
  redraw(byId("advice"), [key, store.advice], () =>
    key && (store.advice ? describe(store.advice) : html("p", {}, t("Thinking…"), " ", html("small", { class: "late" }, t(SLOW)))));
});
