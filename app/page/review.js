// Go over a game: each move with its photo, and at a mistake what was better.

import { pastDiagram } from "./diagram.js";
import { byId, html, redraw, sentence, toast } from "./dom.js";
import { marked, t } from "./language.js";
import { byCell } from "./marks.js";
import { markedPhoto } from "./markings.js";
import { post } from "./server.js";
import { onChange } from "./store.js";
import { betterLine, tryAgain } from "./what-if.js";

const VALUES = { win: marked("winning"), draw: marked("drawn"), loss: marked("losing"), unknown: marked("unproven") };
const MISTAKES = new Set(["missed_win", "mistake", "lost_the_game"]);
const body = byId("review-body");

function lesson(game, step) {
  const move = game.moves[step];
  const wrong = MISTAKES.has(move.verdict);
  const missed = game.missed.filter((one) => `${one.board}` === `${move.board}` && move.cells.length);
  const marks = byCell({ [wrong ? "fault" : "played"]: move.cells, advised: move.better, line: missed.flatMap((one) => one.cells) });
  const box = html("div", { id: "lesson" });
  const back = () => box.replaceWith(lesson(game, step));
  const open = (view) => () => view(box, game, step, back).catch((error) => toast(error.message));
  box.append(
    move.photo ? markedPhoto(move.photo, game, marks, move.message) : pastDiagram(game, move, marks),
    html("p", {}, move.message, " ", html("strong", {}, move.comment)),
    ...missed.map((one) => html("p", {}, one.message)),
    html("div", { class: "row" },
      wrong && html("button", { onclick: open(betterLine) }, t("Show the better line")),
      move.verdict && html("button", { class: wrong && "primary", onclick: open(tryAgain) }, t("Try again from here"))));
  return box;
}

function show(game, chosen) {
  const scrolled = body.querySelector("ol")?.scrollTop;
  redraw(body, Math.random(), () => [
    lesson(game, chosen),
    html("ol", {}, game.moves.map((move, index) => html("li", {},
      html("button",
        { class: move.verdict, "data-key": index, "aria-current": index === chosen && "step", onclick: () => show(game, index) },
        move.value && html("span", { class: "tag" }, t(VALUES[move.value])),
        ` ${move.message} `,
        html("strong", {}, move.comment))))),
  ]);
  body.querySelector("ol").scrollTop = scrolled;
  body.querySelector("[aria-current]").scrollIntoView({ block: "nearest" });
}

const tell = (text) => redraw(body, text, () => html("p", {}, text));

let asked = 0;

/** A stored game by its id, or else the latest that has moves. */
export async function review(id) {
  const mine = ++asked;
  tell(t("Going over the game…"));
  byId("review").showModal();
  try {
    const game = await post("/review", { game: id });
    if (mine !== asked) return;
    const decisive = game.moves.findLastIndex((move) => MISTAKES.has(move.verdict));
    if (game.moves.length) show(game, decisive < 0 ? game.moves.length - 1 : decisive);
    else tell(sentence(t("no move has been made yet")));
  } catch (error) {
    tell(sentence(error.message));
  }
}

byId("open-review").addEventListener("click", () => review());

onChange((state) => {
  byId("open-review").hidden = state.mode !== "announce" && state.moves > 0 && !state.over;
});
