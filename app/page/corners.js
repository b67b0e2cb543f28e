// Four taps on the picture say where the board is, when it is not found by itself.

import { ask, confirmed } from "./ask.js";
import { byId, setText } from "./dom.js";
import { t } from "./language.js";
import { act } from "./server.js";
import { onChange, store, update } from "./store.js";

const button = byId("set-corners");
const overlay = byId("overlay");

/** Four taps do not tell one game's board from another's. */
async function send(corners) {
  const { view, games } = store.state;
  if (view.game_known) return act("/corners", { corners });
  const game = await ask(t("Which game is this a board of?"), games.map(({ name, title }) => [name, title]));
  return game && act("/corners", { corners, game });
}

button.addEventListener("click", async () => {
  if (store.taps) update({ taps: null });
  else if (!store.state.view.pinned) update({ taps: [] });
  else if (await confirmed(t("Forget the corners that were tapped?"), t("Forget the corners"))) act("/corners", { corners: null });
});

overlay.addEventListener("click", (event) => {
  if (!store.taps) return;
  const screen = new DOMPoint(event.clientX, event.clientY);
  const { x, y } = screen.matrixTransform(overlay.getScreenCTM().inverse());
  const taps = [...store.taps, [x, y]];
  update({ taps: taps.length < 4 ? taps : null });
  if (taps.length === 4) send(taps);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && store.taps) update({ taps: null });
});

onChange(({ view }) => {
  button.hidden = !view.size;
  button.className = view.no_board && !view.pinned && !store.taps ? "primary" : "quiet";
  overlay.classList.toggle("tapping", Boolean(store.taps));
  setText(button, store.taps ? t("Cancel") : view.pinned ? t("Forget the corners") : t("Set the corners"));
});
