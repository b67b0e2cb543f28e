// From a move of the review: the line that was better, and a second try against the computer.

import { pastDiagram } from "./diagram.js";
import { html, toast } from "./dom.js";
import { gameOf } from "./games.js";
import { t } from "./language.js";
import { byCell } from "./marks.js";
import { pieceButton } from "./picker.js";
import { post } from "./server.js";

const asking = (game, step) => ({ game: game.id, step: step.retry, eighths: step.eighths });
const button = (label, onclick, more = {}) => html("button", { onclick, ...more }, label);

export async function betterLine(box, game, step, back) {
  const { moments } = await post("/review/line", asking(game, step));
  const show = (index) => {
    const { board, cells, message } = moments[index];
    const marks = byCell({ [cells.length > 1 ? "line" : "advised"]: cells });
    box.replaceChildren(
      pastDiagram(game, { ...step, board }, marks),
      html("p", { "aria-live": "polite" }, html("span", { class: "tag" }, `${index + 1} / ${moments.length}`), " ", message),
      html("div", { class: "row" },
        button(t("Back to the game"), back, { class: "quiet" }),
        button(t("Previous"), () => show(index - 1), { disabled: index === 0 }),
        button(t("Next"), () => show(index + 1), { class: "primary", disabled: index === moments.length - 1 })));
    box.querySelector(".primary").focus({ preventScroll: true });
  };
  show(0);
}

/** It is played on the screen, and changes nothing at the table. */
export async function tryAgain(box, game, step, back) {
  async function show(moves) {
    box.inert = true;
    const now = await post("/review/retry", { ...asking(game, step), moves }).finally(() => { box.inert = false; });
    const play = (move) => move && show([...now.moments.map((one) => one.move), move]).catch((error) => toast(error.message));
    const replies = now.moments.slice(moves.length);
    const marks = byCell({ played: replies.flatMap((one) => one.cells), line: now.line });
    const panel = gameOf(game);
    box.replaceChildren(
      pastDiagram(game, { ...step, board: now.board }, marks, (cell) => play(now.cells[cell.name])),
      html("p", { "aria-live": "polite" },
        now.hand && html("span", { class: "held" }, panel.drawPiece(now.hand)),
        replies.map((one) => `${one.message} `), html("strong", {}, now.prompt)),
      html("div", { class: "pieces" }, now.pieces.map(([piece, move]) => pieceButton(panel, piece, { onclick: () => play(move) }))),
      html("div", { class: "row" },
        button(t("Back to the game"), back, { class: "quiet" }),
        button(t("Start over"), () => show([]), { disabled: !moves.length })));
  }
  await show([]);
}
