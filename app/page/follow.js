// Follow the table by its server-sent events, and come back after a restart or a cut network.

import { get, learn, pause } from "./server.js";
import { store, update } from "./store.js";

// foureyes sends the state at least every two and a half seconds.
const SILENCE_MILLISECONDS = 6000;
const RETRY_MILLISECONDS = 1000;

// A browser has six connections for all the tabs of a site, and a stream keeps one. So of the
// hidden tabs only the last one used goes on listening, which is also the one that speaks.
const tabs = new BroadcastChannel("foureyes");
let superseded = false;
let hangUp = () => {};

const resting = () => document.hidden && !store.filming && (superseded || store.readOnly);

function comeForward() {
  superseded = false;
  if (!store.readOnly) tabs.postMessage("in front");
}

tabs.addEventListener("message", () => {
  superseded = true;
  if (resting()) hangUp();
});

document.addEventListener("visibilitychange", () => {
  if (!document.hidden) comeForward();
  else if (resting()) hangUp();
});

/** Resolves when the stream has ended, for whatever reason. */
function listen() {
  const stream = new EventSource("/api/events?state");
  let silence;
  return new Promise((end) => {
    const expectMore = () => {
      clearTimeout(silence);
      silence = setTimeout(end, SILENCE_MILLISECONDS);
    };
    hangUp = stream.onerror = end;
    stream.addEventListener("state", ({ data }) => {
      expectMore();
      learn(JSON.parse(data));
    });
    expectMore();
  }).finally(() => {
    clearTimeout(silence);
    stream.close();
  });
}

export async function follow() {
  comeForward();
  for (;;) {
    if (resting()) {
      document.dispatchEvent(new Event("resting"));
      await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
      continue;
    }
    await listen();
    if (resting()) continue;
    // A stream does not tell why it failed.
    await get("/api/state").then(learn, (error) => update({ connected: false, refusal: error.status === 403 && error.message }));
    await pause(RETRY_MILLISECONDS);
  }
}
