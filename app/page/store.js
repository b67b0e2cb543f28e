// What the page knows: the server's state, and what belongs to this device alone.

import { t } from "./language.js";

export const store = {
  state: null,
  connected: true,
  /** Why foureyes no longer lets this page in, if that is why it is not connected. */
  refusal: null,
  /** The player for whose turn this page has asked for advice. */
  asker: null,
  /** The answer to this page's own request for advice. */
  advice: null,
  /** For a second screen or a stream: it shows the game, and can do nothing. */
  readOnly: ["/screen", "/overlay"].includes(location.pathname),
  /** The corners tapped so far, or null when they are not being set. */
  taps: null,
  /** Whether this device is the camera. */
  filming: false,
  /** Whether the browser will not keep the screen on. */
  maySleep: false,
};

const panels = [];

/** `render(state)` is called whenever anything in the store may have changed. */
export const onChange = (render) => panels.push(render);

export function update(changes = {}) {
  Object.assign(store, changes);
  if (store.state) for (const render of panels) render(store.state);
}

export const playerName = (state, player) =>
  state.names[player - 1] || (state.computer_player === player ? t("Computer") : t("Player {number}", { number: player }));
