// The headline: whose turn it is, and anything that needs a player's attention.

import { byId, html, redraw, setText } from "./dom.js";
import { t } from "./language.js";
import { withShortNames } from "./names.js";
import { actOnce } from "./server.js";
import { onChange, store } from "./store.js";

// Announcements that answer a player or narrate, and would otherwise only be heard.
const REMARKS = new Set([
  "caption", "missed_call", "lapsed", "scored", "won", "drawn", "match_over", "hint", "seated",
  "false_call", "unsure_call", "whose_call",
]);

const notice = (kind, label, text, extra) =>
  text && html("p", { class: `notice ${kind}` }, html("strong", {}, label), " ", text, extra);

function remarks(state) {
  const moved = state.announcements.findLastIndex((said) => !REMARKS.has(said.event) && !REMARKS.has(said.kind));
  const unsaid = (sentence) => !state.prompt.includes(sentence);
  return state.announcements.slice(moved + 1).slice(-3)
    .map((said) => said.message.split(". ").filter(unsaid).join(". "))
    .filter(Boolean);
}

onChange((state) => {
  const short = (text) => text && withShortNames(state, text);
  const rules = state.game && t("rules: {rules}", { rules: t(state.rules) });
  setText(byId("playing"), [state.title, rules, state.mode !== "announce" && t(state.mode)].filter(Boolean).join(" · "));
  setText(byId("prompt"), state.profile.teaching ? t("Show me your set.") : short(state.prompt));
  byId("banner").classList.toggle("over", state.over);
  document.body.classList.toggle("asking", Boolean(state.question) && !store.taps);

  const lost = !store.connected && (store.refusal || t("foureyes has stopped or is out of reach. Trying again."));
  const { fault, question, unclear, feed, computer } = state;
  const sleepy = store.filming && store.maySleep && !fault && !question
    && t("This browser cannot keep the screen on. Turn off Auto-Lock in the device's settings, or filming will stop.");
  // What must be answered or mended has the room to itself.
  const said = fault || question ? [] : remarks(state);
  redraw(byId("notices"), [lost, sleepy, fault, question, unclear, feed.trouble, computer.message, said], () => [
    question && html("p", { class: "notice doubt question" }, html("strong", {}, short(question.message)),
      question.options.map((option, index) => html("button",
        { class: "primary", onclick: () => actOnce("answer", "/answer", { option }) }, short(question.labels[index])))),
    said.map((message) => html("p", { class: "remark" }, message)),
    notice("fault", t("No connection."), lost),
    notice("fault", t("Not allowed."), short(fault?.message), html(
      "button", { class: "quiet", onclick: () => actOnce("accept", "/accept") }, t("Play on as it stands"))),
    notice("doubt", t("Camera."), feed.trouble),
    notice("doubt", t("Camera."), sleepy),
    notice("doubt", t("Unclear."), !feed.trouble && !question && unclear),
    notice("computer", t("Computer:"), computer.message),
  ]);
});
