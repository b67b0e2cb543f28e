// What the page knows: the server's state, and what belongs to this device alone.

import { t } from "./language.js";

export const store = {
  state: null,
  connected: true,
  /** The answer to this page's own request for advice. */
  advice: null,
  /** Tiles entered on this device. Only requests for advice carry them. */
  hand: "",
  /** The seat of the person whose tiles they are. */
  holder: null,
  /** For a second screen or a stream: it shows the game, and can do nothing. */
  readOnly: location.pathname === "/screen",
  /** The corners tapped so far, or null when they are not being set. */
  taps: null,
  /** Whether this device is the camera. */
  filming: false,
};

const panels = [];

/** `render(state)` is called whenever anything in the store may have changed. */
export const onChange = (render) => panels.push(render);

export function update(changes = {}) {
  Object.assign(store, changes);
  if (store.state) for (const render of panels) render(store.state);
}

export const playerName = (state, player) =>
  state.names[player - 1] || (state.computer.player === player ? t("Computer") : t("Player {number}", { number: player }));
