import { html, svg } from "/page/dom.js";
import { adviseThisTurn } from "/page/games.js";
import { marked, number, t } from "/page/language.js";
import { pieceButton } from "/page/picker.js";
import { input } from "/page/server.js";
import { store } from "/page/store.js";
import { inTheirWords } from "/page/words.js";

const [DARK, TALL, ROUND, HOLLOW] = [1, 2, 4, 8];
const ALL = [..."0123456789abcdef"];
const GIFTS = { win: ["★", marked("wins as a gift")], draw: ["✓", marked("safe as a gift")], loss: ["✕", marked("loses as a gift")] };

const has = (piece, attribute) => parseInt(piece, 16) & attribute;

export const describe = (piece) => [
  has(piece, TALL) ? "tall" : "short",
  has(piece, DARK) ? "dark" : "light",
  has(piece, ROUND) ? "round" : "square",
  has(piece, HOLLOW) ? "hollow" : "solid",
].join(" ");

export function drawPiece(piece) {
  const top = has(piece, TALL) ? 9 : 26;
  const body = has(piece, ROUND)
    ? [
      svg("path", { d: `M12 ${top}V39a12 6.5 0 0 0 24 0V${top}` }),
      svg("ellipse", { class: "top", cx: 24, cy: top, rx: 12, ry: 6.5 }),
    ]
    : [
      svg("path", { d: `M10 ${top}V39l14 7 14-7V${top}M24 ${top}V46` }),
      svg("path", { class: "top", d: `M10 ${top}l14-7 14 7-14 7z` }),
    ];
  return svg("svg", { viewBox: "0 0 48 48", class: `wood ${has(piece, DARK) ? "dark" : "light"}` },
    body, has(piece, HOLLOW) > 0 && svg("ellipse", { class: "hole", cx: 24, cy: top, rx: 6, ry: 3.2 }));
}

export const standing = ({ details }, player) =>
  details.scores && html("span", { class: "figure" }, t("Points: {points}", { points: number(details.scores[player - 1]) }));

export const choices = (pick, current) => html("div", { class: "pieces" }, ALL.map((piece) =>
  pieceButton({ describe, drawPiece }, piece, { "aria-pressed": `${piece === current}`, onclick: () => pick(piece) })));

function spare(piece, hand) {
  const { gifts = {}, deadly = [] } = store.advice ?? {};
  const value = deadly.includes(piece) ? "loss" : gifts[piece];
  const [symbol, meaning] = GIFTS[value] ?? [];
  return pieceButton({ describe, drawPiece }, piece,
    {
      "aria-pressed": `${piece === hand}`,
      "aria-label": inTheirWords(describe(piece)) + (meaning ? `: ${t(meaning)}` : ""),
      onclick: async () => await input({ do: "hand", piece }) && adviseThisTurn(),
    },
    symbol && html("span", { class: `symbol ${value}` }, symbol));
}

export function panel(state) {
  const { left, hand } = state.details;
  if (state.over || !left.length || store.readOnly) return null;
  const hint = Object.keys(store.advice?.gifts ?? {}).length ? t("To give: ★ wins, ✓ is safe, ✕ loses.")
    : state.computer.player ? t("Tap the piece that you give the computer.")
      : state.strict ? t("Tap the piece that you were handed.") : t("Tap the piece that you were handed, for advice.");
  return [
    html("h2", {}, t("Pieces left"), " ", html("small", {}, hint)),
    html("div", { class: "pieces" }, left.map((piece) => spare(piece, hand))),
  ];
}
