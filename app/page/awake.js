// Keep the screen on while foureyes runs. A phone that sleeps stops filming, and a laptop stops all.

import { onChange, store, update } from "./store.js";

/** A promise of the lock, from when it is asked for until it is lost. */
let held = null;

function keepAwake() {
  if (held || document.hidden || !store.connected) return;
  // Safari has the lock from 16.4, and any browser may refuse it to save its battery.
  held = (navigator.wakeLock?.request("screen") ?? Promise.reject()).then((lock) => {
    // The browser takes it away whenever the page is hidden.
    lock.addEventListener("release", () => (held = null));
    if (store.maySleep) update({ maySleep: false });
    return lock;
  }, () => {
    held = null;
    if (!store.maySleep) update({ maySleep: true });
  });
}

document.addEventListener("visibilitychange", keepAwake);
// Safari may grant it only after a tap.
document.addEventListener("click", keepAwake);

// A phone must stay awake through a restart of foureyes, but not all night after it.
const PATIENCE_MILLISECONDS = 5 * 60_000;
let connected = false;
let letGo;

onChange(() => {
  if (store.connected === connected) return;
  connected = store.connected;
  clearTimeout(letGo);
  if (connected) keepAwake();
  else letGo = setTimeout(async () => (await held)?.release(), PATIENCE_MILLISECONDS);
});
