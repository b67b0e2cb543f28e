// Go over a game: each move beside its photo, what was better at a mistake, and the ways to put it right.

import { amendments, correcting, gameButtons, openQuestion } from "./amending.js";
import { pastDiagram } from "./diagram.js";
import { html, redraw, sentence, toast } from "./dom.js";
import { marked, t } from "./language.js";
import { byCell } from "./marks.js";
import { markedPhoto } from "./markings.js";
import { post } from "./server.js";
import { betterLine, tryAgain } from "./what-if.js";

const VALUES = { win: marked("winning"), draw: marked("drawn"), loss: marked("losing"), unknown: marked("unproven") };

const title = html("h2", { id: "review-title" });
const close = html("button", { onclick: () => dialog.close() });
const body = html("div", { id: "review-body" });
const dialog = html("dialog", { id: "review", "aria-labelledby": "review-title" }, html("div", { class: "row" }, title, close), body);
document.body.append(dialog);

const guess = () => html("span", { class: "tag guess" }, t("a guess"));

function lesson(game, index, go, amend) {
  const step = game.steps[index];
  const asked = index === game.steps.length - 1 ? game.question?.cells : [];
  const marks = byCell({ unsure: step.unsure, played: step.played, line: step.line, fault: step.mistake, advised: step.better, asked });
  const box = html("div", { id: "lesson" });
  const back = () => box.replaceWith(lesson(game, index, go, amend));
  const open = (view) => () => view(box, game, step, back).catch((error) => toast(error.message));
  const turn = (label, to) => html("button", { "data-key": label, disabled: !game.steps[to], onclick: () => go(to) }, label);
  box.append(
    html("div", { class: "views" },
      step.photo && markedPhoto(step.photo, game, marks, step.message),
      pastDiagram(game, step, marks, game.id && correcting(game, step, amend))),
    html("div", { class: "row stepping" },
      turn(t("Previous"), index - 1), html("strong", {}, step.label, " ", step.guessed && guess()), turn(t("Next"), index + 1)),
    html("div", { "aria-live": "polite" },
      html("p", {}, step.message), step.remarks.map(({ kind, message }) => html("p", { class: `notice ${kind}` }, message))),
    html("div", { class: "row" },
      game.id && amendments(game, step, amend),
      step.improvable && html("button", { onclick: open(betterLine) }, t("Show the better line")),
      step.retry !== null && html("button", { class: step.improvable && "primary", onclick: open(tryAgain) }, t("Try again from here"))));
  return box;
}

function listed(step, current, onclick) {
  return html("li", {}, html("button", { class: step.verdict, "data-key": step.label, "aria-current": current && "step", onclick },
    step.number && html("b", {}, `${step.number}. `),
    step.value && html("span", { class: "tag" }, t(VALUES[step.value])),
    ` ${step.message} `,
    html("strong", {}, step.remarks.map(({ message }) => message).join(" "))));
}

function show(game, chosen, changed) {
  const scrolled = body.querySelector("ol")?.scrollTop;
  const go = (index) => show(game, index, changed);
  const mine = opened;
  /** Posts a correction, and shows the game as it then is. With none, the game is deleted. */
  async function amend(input) {
    body.inert = true;
    try {
      await post(input ? "/past/amend" : "/past/delete", { game: game.id, input });
      changed();
      const now = input && await post("/review", { game: game.id });
      if (mine !== opened) return;
      if (now) show(now, chosen < game.steps.length - 1 ? Math.min(chosen, now.steps.length - 1) : now.steps.length - 1, changed);
      else dialog.close();
    } catch (error) {
      toast(error.message);
    } finally {
      body.inert = false;
    }
  }
  title.replaceChildren(game.outcome, " ", game.guessed ? guess() : "", html("small", {}, game.heading));
  redraw(body, Math.random(), () => [
    game.id && openQuestion(game, amend),
    lesson(game, chosen, go, amend),
    html("ol", {}, game.steps.map((step, index) => listed(step, index === chosen, () => go(index)))),
    gameButtons(game, amend),
  ]);
  const [list, current] = [body.querySelector("ol"), body.querySelector("[aria-current]")];
  // Only the list scrolls: on a phone, the dialog must stay on the board.
  list.scrollTop = Math.min(Math.max(scrolled ?? 0, current.offsetTop + current.offsetHeight - list.clientHeight), current.offsetTop);
}

const tell = (text) => redraw(body, text, () => html("p", {}, text));

let opened = 0;

/** A stored game by its id, or else the latest that has moves. `changed` is called if it is put right or deleted. */
export async function review(id, changed = () => {}) {
  const mine = ++opened;
  [title.textContent, close.textContent] = [t("Review"), t("Close")];
  tell(t("Going over the game…"));
  dialog.showModal();
  try {
    const game = await post("/review", { game: id });
    const decisive = game.question ? -1 : game.steps.findLastIndex((step) => step.verdict);
    if (mine === opened) show(game, decisive < 0 ? game.steps.length - 1 : decisive, changed);
  } catch (error) {
    if (mine === opened) tell(sentence(error.message));
  }
}
