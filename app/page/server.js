// Talk to foureyes.

import { toast } from "./dom.js";
import { t, useCatalogue } from "./language.js";
import { store, update } from "./store.js";

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

// For a request that foureyes answers without any long work.
export const PATIENCE_MILLISECONDS = 5000;
// What Windows allows for a double click.
const DOUBLE_TAP_MILLISECONDS = 500;

function unreachable() {
  throw new Error(t("foureyes does not answer"));
}

/** When a network is cut, a request is left hanging for minutes unless it has a time limit. */
export function within(milliseconds) {
  const limit = new AbortController();
  if (milliseconds) setTimeout(() => limit.abort(), milliseconds);
  return limit.signal;
}

/** Throws an Error that is fit to show, which has a `status` if foureyes answered. */
async function request(path, options) {
  const response = await fetch(path, options).catch(unreachable);
  if (response.ok) return response.json().catch(unreachable);
  const { status } = response;
  const { error } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error ?? t("foureyes refused that ({status})", { status })), { status });
}

/** With 0 `milliseconds` it waits as long as it takes. */
export const get = (path, milliseconds = PATIENCE_MILLISECONDS) => request(path, { signal: within(milliseconds) });

/** POST an object as JSON, or a file as it is. */
export async function post(path, body = {}, milliseconds = 0) {
  if (store.readOnly) throw new Error(t("this screen only shows the game"));
  const raw = body instanceof Blob;
  return request(path, {
    method: "POST",
    headers: { "Content-Type": raw ? "application/octet-stream" : "application/json" },
    body: raw ? body : JSON.stringify(body),
    signal: within(milliseconds),
  });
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

/** Tell the table one thing, such as { do: "undo" }. */
export const input = (message) => act("/api/inputs", message);

const pressed = new Map();

/** As `input`, but a double tap on the control that `key` names counts once. */
export async function inputOnce(key, message) {
  if (performance.now() < pressed.get(key)) return;
  const until = performance.now() + DOUBLE_TAP_MILLISECONDS;
  pressed.set(key, Infinity);
  await input(message);
  pressed.set(key, until);
}

/** Show a state, unless a later one has come first. */
export async function learn(state) {
  const overtaken = () => state.run === store.state?.run && state.revision < store.state.revision;
  if (!overtaken() && state.page.language !== document.documentElement.lang) {
    // If the words do not come, the next state asks again.
    await get("/messages").then(useCatalogue, () => {});
  }
  if (!overtaken()) update({ state, connected: true, refusal: null });
}

export const refresh = () => get("/api/state").then(learn);
