// Talk to foureyes.

import { toast } from "./dom.js";
import { t, useCatalogue } from "./language.js";
import { store, update } from "./store.js";

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

// The server answers a request for its state within half a second.
const STATE_PATIENCE_MILLISECONDS = 5000;
// What Windows allows for a double click.
const DOUBLE_TAP_MILLISECONDS = 500;

class Unreachable extends Error {}

function unreachable() {
  throw new Unreachable(t("foureyes does not answer"));
}

/** When a network is cut, a request is left hanging for minutes unless it has a time limit. */
function within(milliseconds) {
  const limit = new AbortController();
  if (milliseconds) setTimeout(() => limit.abort(), milliseconds);
  return limit.signal;
}

/**
 * POST an object as JSON, or a file as it is. Throws an Error that is fit to show, which has a
 * `status` if foureyes answered.
 */
export async function post(path, body = {}, milliseconds = 0) {
  if (store.readOnly) throw new Error(t("this screen only shows the game"));
  const raw = body instanceof Blob;
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": raw ? "application/octet-stream" : "application/json" },
    body: raw ? body : JSON.stringify(body),
    signal: within(milliseconds),
  }).catch(unreachable);
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const { status } = response;
  throw Object.assign(new Error(answer.error ?? t("foureyes refused that ({status})", { status })), { status });
}

/** Change something, and show the result or the refusal. Resolves to whether it was done. */
export async function act(path, body) {
  try {
    await post(path, body);
    await refresh();
    return true;
  } catch (error) {
    toast(error.message);
    return false;
  }
}

const pressed = new Map();

/** As `act`, but a double tap on the control that `key` names counts once. */
export async function actOnce(key, path, body) {
  if (performance.now() < pressed.get(key)) return;
  const until = performance.now() + DOUBLE_TAP_MILLISECONDS;
  pressed.set(key, Infinity);
  await act(path, body);
  pressed.set(key, until);
}

export async function refresh(after = "") {
  const signal = within(STATE_PATIENCE_MILLISECONDS);
  const response = await fetch(`/state?after=${after}`, { signal }).catch(unreachable);
  if (response.status === 403) toast(await response.text());
  if (!response.ok) throw new Error(response.statusText);
  const state = await response.json().catch(unreachable);
  if (state.page.language !== document.documentElement.lang) {
    useCatalogue(await (await fetch("/messages", { signal }).catch(unreachable)).json());
  }
  const overtaken = state.run === store.state?.run && state.revision < store.state.revision;
  if (!overtaken) update({ state, connected: true });
}

/** Each request waits at the server until there is news. */
export async function follow() {
  for (;;) {
    try {
      await refresh(store.state?.revision);
    } catch (error) {
      // Losing touch is shown in the page. Anything else is a fault of ours.
      if (!(error instanceof Unreachable)) console.warn(error);
      update({ connected: false });
      await pause(1000);
    }
  }
}
