import { html, redraw, svg, toast } from "/page/dom.js";
import { adviseThisTurn } from "/page/games.js";
import { marked, t } from "/page/language.js";
import { pickPiece, pieceButton } from "/page/picker.js";
import { post } from "/page/server.js";
import { playerName, store, update } from "/page/store.js";

const COLOURS = { r: "red", y: "yellow", g: "green", b: "blue" };
const ACTIONS = { "": [marked("plain"), ""], s: [marked("swap"), "⇄"], p: [marked("push"), "↓"], m: [marked("minus 2"), "−2"] };
const HAND_SIZE = 3;
const TILE = /^[rygb]\d[spm]?$/;

export const hiddenHands = true;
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

function hold(hand) {
  const { seats, player } = store.state;
  update({ hand, holder: store.holder ?? seats[player - 1] });
  if (hand) adviseThisTurn();
}

const tilesOf = (hand) => {
  const words = hand.toLowerCase().split(/[\s,]+/).filter(Boolean);
  return words.every((word) => TILE.test(word)) ? words : [];
};

/** What this device held at each board of the game, for when a move is taken back. */
const heldAt = new Map();
let followed = { events: 0, board: null };

/** A tile that its holder plays leaves the hand. */
export function follow({ events, board, seats, over }) {
  const news = events.slice(followed.events);
  const fresh = events.length < followed.events || news.some((said) => said.event === "started");
  heldAt.set(followed.board, store.hand);
  followed = { events: events.length, board };
  let { hand } = store;
  if (fresh) heldAt.clear();
  for (const said of fresh ? [] : news) {
    if (said.event === "taken_back") hand = heldAt.get(said.board) ?? hand;
    const own = seats[said.player - 1] === store.holder;
    if (own && said.event === "placed") {
      const tiles = tilesOf(hand);
      // A symbol is small, and may have been misread. Any other tile shows that the hand is stale.
      const index = tiles.includes(said.piece) ? tiles.indexOf(said.piece) : tiles.findIndex((tile) => tile.startsWith(said.piece.slice(0, 2)));
      hand = index < 0 ? "" : tiles.filter((_, other) => other !== index).join(" ");
    }
    // Which tiles went back in the bag is not seen.
    if (own && ["passed", "minus_2"].includes(said.event)) hand = "";
  }
  if (fresh || over) hand = "";
  if (hand !== store.hand) queueMicrotask(() => update({ hand }));
}

const readShownHand = () =>
  post("/shown-hand").then(({ hand }) => hold(hand), (error) => toast(error.message));

// These are made once: an input that was rebuilt while someone typed in it would lose their place.
const typed = html("input", { autocapitalize: "off", autocomplete: "off", onchange: () => hold(typed.value.trim()) });
const [heading, tileRow, footer] = [html("h2"), html("div", { class: "tiles" }), html("div", { class: "row" })];
const parts = [heading, html("div", { class: "hand" }, tileRow, typed), footer];
let written = "";

export function panel(state) {
  if (state.over || state.strict) return null;
  const tiles = tilesOf(store.hand);
  const add = () => pickPiece({ choices }, t("Which tile?"), (tile) => hold([...tiles, tile].join(" ")));
  const holder = store.holder ?? state.seats[state.player - 1];
  const midWord = document.activeElement === typed && typed.value.trim() !== written;
  if (store.hand !== written && (!midWord || typed.value.trim() === store.hand)) {
    written = store.hand;
    if (typed.value.trim() !== written) typed.value = written;
  }
  typed.setAttribute("aria-label", t("Type your hand"));
  typed.placeholder = t("or type: r4 b2p g2");
  redraw(heading, [], () => [t("Your hand"), " ", html("small", {}, t("Only this device shows it. Tap a tile to remove it."))]);
  redraw(tileRow, tiles, () => [
    tiles.map((tile, index) => pieceButton({ describe, drawPiece }, tile,
      { onclick: () => hold(tiles.filter((_, other) => other !== index).join(" ")) })),
    tiles.length < HAND_SIZE
      && html("button", { class: "piece", "data-key": "add", "aria-label": t("Add a tile"), onclick: add }, "+"),
  ]);
  redraw(footer, [holder, state.names, state.seats], () => [
    html("label", {}, t("Whose hand"), " ",
      html("select", { "data-key": "holder", onchange: ({ target }) => setTimeout(update, 0, { holder: Number(target.value) }) },
        state.seats.map((seat, index) => html("option", { value: seat, selected: seat === holder }, playerName(state, index + 1))))),
    html("button", { class: "quiet", "data-key": "shown", onclick: readShownHand }, t("Read the tiles that I hold beside the tray")),
  ]);
  return parts;
}
