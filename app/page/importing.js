// How far dropped files have got, and the games that a video held. It needs only #imports.

import { byId, html, redraw, sentence, setText } from "./dom.js";
import { t } from "./language.js";
import { get, pause, post } from "./server.js";

const POLL_MILLISECONDS = 300;

const label = html("span", { id: "import-name" });
const bar = html("progress", { "aria-labelledby": "import-name" });
const cancel = html("button", { onclick: () => { sending?.cancel(); tell("/imports/cancel"); } });
const working = html("div", { id: "importing", class: "notice row", hidden: "" }, label, bar, cancel);
const outcomes = html("div", { id: "imported", class: "notice", hidden: "" });
byId("imports").append(working, outcomes);

let imports = { running: null, finished: [] };
/** What this page is uploading: its name, progress, and how to cancel. */
let sending = null;
/** By a video's name: what shows it in the page, where its corners can be tapped. */
const showings = new Map();

const clock = (seconds) => `${Math.floor(seconds / 60)}:${`${Math.floor(seconds % 60)}`.padStart(2, "0")}`;

function outcome({ name, games, error, cancelled }) {
  const stored = t("Games stored from {name}: {number}", { name, number: games.length });
  const line = ({ seconds, title, players, message }) =>
    html("li", {}, html("small", {}, [seconds !== null && clock(seconds), title, players].filter(Boolean).join(" · ")), " ", message);
  return html("div", {},
    html("strong", {}, [cancelled && t("Cancelled."), error && sentence(error), (games.length || !error) && stored].filter(Boolean).join(" ")),
    games.length > 0 && html("ol", {}, games.map(line)),
    !games.length && !cancelled && showings.has(name) && html("p", {},
      t("If its board was not found, play it here, set its corners, and drop it again."), " ",
      html("button", { onclick: () => tell("/imports/dismiss").then(showings.get(name)) }, t("Play it here"))));
}

function draw() {
  const work = sending ?? imports.running;
  working.hidden = !work;
  if (work) {
    setText(label, sending ? t("Sending {name}…", work) : t("Importing {name}…", work));
    setText(cancel, t("Cancel"));
    bar.value = work.progress;
  }
  const past = byId("open-past");
  outcomes.hidden = !imports.finished.length;
  redraw(outcomes, imports.finished, () => [
    imports.finished.map(outcome),
    html("div", { class: "row" },
      html("button", { onclick: () => tell("/imports/dismiss") }, t("Close")),
      past && imports.finished.some(({ games }) => games.length) && html("button", { class: "primary", onclick: () => past.click() }, t("Past games"))),
  ]);
}

export function showSending(now) {
  sending = now;
  draw();
}

export const offerToShow = (name, show) => showings.set(name, show);

let polling = Promise.resolve();

/** Until no import is running. A page that is opened in the middle of one picks it up. */
export function followImports() {
  polling = polling.then(async () => {
    do {
      const before = imports.finished.length;
      imports = await get("/imports").catch(() => ({ ...imports, running: null }));
      draw();
      if (imports.finished.length > before) document.dispatchEvent(new Event("games-imported"));
    } while (imports.running && !(await pause(POLL_MILLISECONDS)));
  });
}

const tell = (path) => post(path).catch(() => {}).then(followImports);

window.addEventListener("beforeunload", (event) => sending && event.preventDefault());
