import { html, redraw, svg, toast } from "/page/dom.js";
import { claim, handOf, hold, holderOf } from "/page/hand.js";
import { marked, t } from "/page/language.js";
import { pickPiece, pieceButton } from "/page/picker.js";
import { post } from "/page/server.js";
import { playerName, store, update } from "/page/store.js";

const COLOURS = { r: "red", y: "yellow", g: "green", b: "blue" };
const ACTIONS = { "": [marked("plain"), ""], s: [marked("swap"), "⇄"], p: [marked("push"), "↓"], m: [marked("minus 2"), "−2"] };
const HAND_SIZE = 3;

export const boxesDiffer = true;

export const describe = ([colour, number, action]) =>
  `${COLOURS[colour]} ${number}${action ? ` ${ACTIONS[action][0]}` : ""}`;

// The colour's initial is for players who cannot tell the colours apart.
export const drawPiece = ([colour, number, action = ""]) =>
  svg("svg", { viewBox: "0 0 48 48", class: `tile ${COLOURS[colour]}` },
    svg("rect", { x: 2, y: 2, width: 44, height: 44, rx: 9 }),
    svg("text", { x: 24, y: 24, "font-size": 25 }, number),
    svg("text", { x: 10, y: 11, "font-size": 11 }, colour.toUpperCase()),
    svg("text", { x: 37, y: 39, "font-size": 12 }, ACTIONS[action][1]));

export const standing = ({ details }, player) =>
  details.minus_2 === player && html("span", { class: "figure" }, t("−2 tiles"));

/** A tile is chosen in two or three taps: its colour, its action if any, and then its number. */
export function choices(pick, current) {
  const chosen = { colour: COLOURS[current[0]] ? current[0] : "r", action: current[2] ?? "" };
  const box = html("div", { class: "choices" });
  const option = (part, value, text) => html("button", {
    "data-key": part + value,
    "aria-pressed": `${chosen[part] === value}`,
    onclick: () => {
      chosen[part] = value;
      draw();
    },
  }, t(text));
  const draw = () => redraw(box, chosen, () => [
    html("div", { class: "options" }, Object.entries(COLOURS).map((pair) => option("colour", ...pair))),
    html("div", { class: "options" },
      Object.entries(ACTIONS).map(([action, [text]]) => option("action", action, text))),
    html("div", { class: "pieces five" }, [..."0123456789"].map((number) => {
      const tile = chosen.colour + number + chosen.action;
      return pieceButton({ describe, drawPiece }, tile, { onclick: () => pick(tile) });
    })),
  ]);
  draw();
  return box;
}

/** A tile that its holder plays leaves the hand. Which tiles go back in the bag is not seen. */
function after({ pieces, stale }, { action, player, piece }, holder, { seats }) {
  if (player !== holder) return { pieces, stale: stale || (piece?.endsWith("m") && player % seats.length + 1 === holder) };
  if (!piece) return { pieces, stale: stale || action === "pass" };
  // A symbol is small, and may have been misread. Any other tile shows that the hand was wrong.
  const index = pieces.includes(piece) ? pieces.indexOf(piece) : pieces.findIndex((tile) => tile.startsWith(piece.slice(0, 2)));
  return { pieces: pieces.filter((_, other) => other !== index), stale: stale || index < 0 };
}

export const hand = (state) => handOf(state, after);

function keep(tiles) {
  hold(store.state, tiles);
  update();
}

const readShown = () => post("/shown-hand").then(({ tiles }) => keep(tiles), (error) => toast(error.message));

/** foureyes reads them, since they may be in words. */
async function readTyped() {
  const hand = typed.value;
  // What cannot be read stays in the field, to be mended.
  await post("/typed-hand", { hand }).then(({ tiles }) => {
    if (typed.value === hand) typed.value = written = tiles.join(" ");
    keep(tiles);
  }, (error) => toast(error.message));
}

function claimFor(seat) {
  claim(store.state, seat);
  // Not while the control that asked is still handling its event.
  setTimeout(update);
}

// These are made once: an input that was rebuilt while someone typed in it would lose their place.
const typed = html("input", { autocapitalize: "off", autocomplete: "off", onchange: readTyped });
const [heading, tileRow, status, footer] = [html("h2"), html("div", { class: "tiles" }), html("div", { id: "hand-status" }), html("div", { class: "row" })];
const parts = [heading, html("div", { class: "hand" }, tileRow, typed), status, footer];
let written = "";

function remark(state, { pieces, stale }, holder) {
  const choice = (label, onclick) => html("button", { class: "primary", onclick }, label);
  const question = (text, choices) => html("p", { class: "notice doubt question" }, html("strong", {}, text), choices);
  if (!pieces.length) return null;
  if (!holder) return question(t("Whose tiles are these?"), state.seats.map((seat, index) => choice(playerName(state, index + 1), () => claimFor(seat))));
  if (stale) return question(t("Your tiles have changed. Put them right, for advice."), choice(t("They are right"), () => keep(pieces)));
  return (state.actor !== holder || state.unfinished) && html("p", { class: "note muted" }, t("Advice comes at your turn."));
}

export function panel(state) {
  if (state.over || state.strict) return null;
  const [held, holder] = [hand(state), holderOf(state)];
  const tiles = held.pieces;
  const add = () => pickPiece({ choices }, t("Which tile?"), (tile) => keep([...hand(store.state).pieces, tile]));
  const midWord = document.activeElement === typed && typed.value !== written;
  if (tiles.join(" ") !== written && !midWord) typed.value = written = tiles.join(" ");
  typed.setAttribute("aria-label", t("Type your hand"));
  typed.placeholder = t("or type: r4 b2p g2");
  redraw(heading, [], () => [t("Your hand"), " ", html("small", {}, t("Only this device shows it. Tap a tile to remove it."))]);
  redraw(tileRow, tiles, () => [
    tiles.map((tile, index) => pieceButton({ describe, drawPiece }, tile,
      { onclick: () => keep(tiles.filter((_, other) => other !== index)) })),
    tiles.length < HAND_SIZE
      && html("button", { class: "piece", "data-key": "add", "aria-label": t("Add a tile"), onclick: add }, "+"),
  ]);
  redraw(status, [held, holder, state.actor, state.unfinished, state.names, state.seats], () => remark(state, held, holder));
  redraw(footer, [holder, state.names, state.seats], () => [
    holder && html("label", {}, t("Whose hand"), " ",
      html("select", { "data-key": "holder", onchange: ({ target }) => claimFor(Number(target.value)) },
        state.seats.map((seat, index) => html("option", { value: seat, selected: index + 1 === holder }, playerName(state, index + 1))))),
    html("button", { class: "quiet", "data-key": "shown", onclick: readShown }, t("Read the tiles that I hold beside the tray")),
  ]);
  return parts;
}
