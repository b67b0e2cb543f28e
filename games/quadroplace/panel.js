import { html, svg } from "/page/dom.js";
import { marked, t } from "/page/language.js";
import { pieceButton } from "/page/picker.js";
import { playerName } from "/page/store.js";
import { inTheirWords } from "/page/words.js";

const ENDINGS = { target: marked("a target"), block: marked("no move left"), removals: marked("nine removed"), time: marked("on time") };

export const timed = true;

export const describe = (piece) => (piece === "x" ? "dark" : "light");

export const drawPiece = (piece) =>
  svg("svg", { viewBox: "0 0 48 48", class: `counter ${describe(piece)}` },
    svg("circle", { cx: 24, cy: 24, r: 19 }), svg("circle", { cx: 24, cy: 24, r: 11 }));

export const choices = (pick) => html("div", { class: "pieces five" }, ["x", "o"].map((piece) =>
  pieceButton({ describe, drawPiece }, piece, { onclick: () => pick(piece) })));

export const threats = ({ details }) => details.threats.map((threat) => threat.cell);

/** Each target's thick border, with its points where its four cells meet. */
export const decorate = ({ details, rows }) =>
  svg("svg", { class: "targets", viewBox: `0 0 ${rows} ${rows}`, "aria-hidden": "true" },
    details.targets.map(({ cells, points }) => {
      const x = Math.min(...cells.map((name) => name.charCodeAt(0))) - "a".charCodeAt(0);
      const y = rows - Math.max(...cells.map((name) => Number(name.slice(1))));
      return [
        svg("rect", { x, y, width: 2, height: 2 }),
        svg("circle", { cx: x + 1, cy: y + 1, r: 0.2 }),
        svg("text", { x: x + 1, y: y + 1, "font-size": 0.3 }, points),
      ];
    }));

const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${`${Math.floor(seconds % 60)}`.padStart(2, "0")}`;

export function standing({ details }, player) {
  const { piece, unplaced, removed } = details.sides[player - 1];
  const counts = [unplaced && t("{unplaced} to place", { unplaced }), removed && t("{removed} removed", { removed })];
  return [
    html("span", { class: "side" }, drawPiece(piece), [inTheirWords(describe(piece)), ...counts].filter(Boolean).join(", ")),
    html("span", { class: "figure clock", "aria-label": t("Thinking time") }, clock(details.clocks[player - 1])),
  ];
}

function roundRow({ sheet, round }, number) {
  const ended = sheet[number - 1];
  const note = ended ? t(ENDINGS[ended.how]) : number === round ? t("in play") : "";
  return html("tr", {}, html("th", { scope: "row" }, t("Round {round}", { round: number }), " ", html("small", {}, note)),
    [1, 2].map((player) => html("td", {}, ended && (ended.winner === player ? ended.points : "–"))));
}

export function panel(state) {
  const { details } = state;
  const notes = [
    ...details.notes.map((note) => `▲ ${note}`),
    details.jumpers.length && t("These may jump: {cells}.", { cells: details.jumpers.join(", ") }),
    details.capturable.length && t("These may be captured: {cells}.", { cells: details.capturable.join(", ") }),
  ];
  return [
    notes.filter(Boolean).map((note) => html("p", { class: "note" }, note)),
    html("table", { class: "sheet", "aria-label": t("Score sheet") },
      html("tr", {},
        html("td", {}, html("small", {}, t("{time} left in the round", { time: clock(Math.max(details.time_left, 0)) }))),
        [1, 2].map((player) => html("th", { scope: "col" }, playerName(state, player)))),
      Array.from({ length: details.rounds }, (_, index) => roundRow(details, index + 1)),
      html("tr", { class: "total" }, html("th", { scope: "row" }, t("Total")),
        details.scores.map((score) => html("td", {}, score)))),
  ];
}
