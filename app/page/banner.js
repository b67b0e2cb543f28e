// The headline: whose turn it is, and anything that needs a player's attention.

import { confirmed } from "./ask.js";
import { byId, html, redraw, setText } from "./dom.js";
import { t } from "./language.js";
import { withShortNames } from "./names.js";
import { inputOnce } from "./server.js";
import { onChange, store } from "./store.js";

const notice = (kind, label, text, extra) =>
  text && html("p", { class: `notice ${kind}` }, html("strong", {}, label), " ", text, extra);

// Undo would take the last move back with it, so this asks.
const accept = async () =>
  await confirmed(t("The board as it stands replaces the recorded position. Go on?"), t("Play on as it stands")) && inputOnce("accept", { do: "accept" });

/** Less what the headline says. */
const remarks = (state) => state.remarks
  .map(({ message }) => message.split(". ").filter((sentence) => !state.prompt.includes(sentence)).join(". "))
  .filter(Boolean);

onChange((state) => {
  const short = (text) => text && withShortNames(state, text);
  const rules = state.game && t("rules: {rules}", { rules: t(state.rules) });
  setText(byId("playing"), [state.title, rules, state.mode !== "announce" && t(state.mode)].filter(Boolean).join(" · "));
  setText(byId("prompt"), state.profile.teaching ? t("Show me your set.") : short(state.prompt));
  byId("banner").classList.toggle("over", state.over && !state.guessed);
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
        { class: "primary", onclick: () => inputOnce("answer", { do: "answer", question: question.id, option }) }, short(question.labels[index])))),
    said.map((message) => html("p", { class: "remark" }, message)),
    notice("fault", t("No connection."), lost),
    notice("fault", t("Not allowed."), short(fault?.message), fault?.acceptable && html(
      "button", { class: "quiet", onclick: accept }, t("Play on as it stands"))),
    notice("doubt", t("Camera."), feed.trouble),
    notice("doubt", t("Camera."), sleepy),
    notice("doubt", t("Unclear."), !feed.trouble && !question && unclear),
    notice("computer", t("Computer:"), computer.message),
  ]);
});
