// The microphone switch of a game in which calls count. Sound goes to foureyes, which listens for the call.

import { byId, setText, toast } from "./dom.js";
import { marked, t } from "./language.js";
import { post } from "./server.js";
import { onChange, store } from "./store.js";

const button = byId("microphone");
// Quarter seconds. A call that arrived later than this could be taken for the next move's.
const BACKLOG = 8;
const PATIENCE_MILLISECONDS = 2000;
const CAUSES = {
  NotAllowedError: marked("the browser was not allowed to use the microphone"),
  NotFoundError: marked("this device has no microphone"),
  NotReadableError: marked("another program is using the microphone"),
};

let listening = null;

async function start() {
  if (!navigator.mediaDevices) return toast(t("this browser offers the page no microphone"));
  // Made before any wait, while the tap still counts: Safari would leave it suspended.
  const mine = { context: new AudioContext(), tracks: [] };
  listening = mine;
  show();
  try {
    // The model learned on plain noise, not on what a noise suppressor leaves of it.
    const audio = { echoCancellation: true, noiseSuppression: false };
    const media = await navigator.mediaDevices.getUserMedia({ audio });
    mine.tracks = media.getTracks();
    if (listening !== mine) return stop(mine);
    mine.tracks[0].onended = () => stop(mine, t("the microphone was disconnected"));
    await mine.context.audioWorklet.addModule("/page/microphone-worklet.js");
    const gatherer = new AudioWorkletNode(mine.context, "gatherer", {
      channelCount: 1,
      channelCountMode: "explicit",
    });
    gatherer.port.onmessage = sender(mine);
    // Its output is silent, but some browsers run only what leads to the speakers.
    mine.context.createMediaStreamSource(media).connect(gatherer).connect(mine.context.destination);
  } catch (error) {
    stop(mine, t(CAUSES[error.name] ?? error.message));
  }
}

/** Sends chunks one after another, since they must arrive in order. */
function sender(mine) {
  const rate = Math.round(mine.context.sampleRate);
  let stream = null;
  let sent = Promise.resolve();
  let waiting = 0;
  // Counts the gaps. Sound that was gathered before one is stale.
  let gaps = 0;

  async function send(data, gapsBefore) {
    if (listening !== mine || gapsBefore !== gaps) return;
    try {
      stream ??= (await post("/microphone", { rate }, PATIENCE_MILLISECONDS)).stream;
      await post(`/microphone/${stream}`, new Blob([data]), PATIENCE_MILLISECONDS);
    } catch (error) {
      // The network was cut, or foureyes was started again: begin a new stream when it is back.
      if (error.status && error.status !== 404) return stop(mine, error.message);
      stream = null;
      gaps += 1;
    }
  }

  return ({ data }) => {
    if (waiting >= BACKLOG) return;
    const gapsBefore = gaps;
    waiting += 1;
    sent = sent.then(() => send(data, gapsBefore)).finally(() => (waiting -= 1));
  };
}

function stop(mine, cause) {
  for (const track of mine.tracks) track.stop();
  if (listening !== mine) return;
  mine.context.close();
  listening = null;
  if (cause) toast(cause);
  show();
}

function show() {
  button.setAttribute("aria-pressed", Boolean(listening));
  setText(button, listening ? t("Mic on") : t("Mic off"));
}

button.addEventListener("click", () => (listening ? stop(listening) : start()));

// Safari suspends the sound of a page that was hidden.
document.addEventListener("visibilitychange", () => !document.hidden && listening?.context.resume());

// Told even when this device is not listening, as another one's microphone may hear it.
let told = Promise.resolve();
document.addEventListener("speaking", ({ detail: words }) => {
  if (store.state?.mode !== "announce") told = told.then(() => post("/speaking", { words })).catch(() => {});
});

onChange((state) => {
  // When a game ends, the microphone stays on for the next one.
  // So it does while foureyes, started again, has yet to see the board.
  if (!state.over && (state.game || !listening)) button.hidden = !state.page.listens;
  if (button.hidden && listening) stop(listening);
  show();
});
