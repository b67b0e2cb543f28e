// Make this device the camera: send its frames to foureyes, one at a time.

import { recall, remember } from "./device.js";
import { byId, setText, toast } from "./dom.js";
import { marked, t } from "./language.js";
import { act, pause, post } from "./server.js";
import { onChange, store, update } from "./store.js";

const LONGEST_SIDE = 1280;
const FRAME_MILLISECONDS = 80;
const FRAME_PATIENCE_MILLISECONDS = 5000;
const REFUSALS = {
  NotAllowedError: marked("The browser may not use the camera: allow it in the site's settings"),
  NotFoundError: marked("This device has no camera"),
  NotReadableError: marked("Another program is using this device's camera"),
};

const video = byId("own-camera");
const goOn = byId("go-on-filming");
const canvas = document.createElement("canvas");
// A browser is the same camera in any tab and at any time, and so keeps its corners.
const sender = recall("camera") ?? remember("camera", crypto.randomUUID());
const otherTabs = new BroadcastChannel("foureyes camera");

/** The stream that is being sent. */
let current = null;
let opening = false;

function snapshot() {
  const shrink = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  canvas.width = video.videoWidth * shrink;
  canvas.height = video.videoHeight * shrink;
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85));
}

function stop() {
  for (const track of current?.getTracks() ?? []) track.stop();
  current = null;
}

async function open() {
  try {
    const wanted = { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 720 } };
    video.srcObject = current = await navigator.mediaDevices.getUserMedia({ video: wanted });
    video.hidden = false;
    await video.play();
    return await act("/camera", { sender });
  } catch (error) {
    toast(error.name in REFUSALS ? t(REFUSALS[error.name]) : t("The camera cannot be used: {cause}", { cause: error.message }));
    return false;
  }
}

async function send(stream) {
  const [track] = stream.getVideoTracks();
  let sentUpTo = null;
  while (current === stream && stream.active) {
    const next = pause(FRAME_MILLISECONDS);
    const { feed } = store.state;
    if (feed.awaits_sender) {
      // foureyes has been started again.
      if (!(await act("/camera", { sender }))) await pause(1000);
    } else if (feed.sender !== sender) {
      return;
    } else if (!video.paused && !track.muted && video.currentTime !== sentUpTo) {
      // A video that is paused or interrupted goes on giving its last frame, which is no news.
      sentUpTo = video.currentTime;
      // A frame that is lost on the way is no matter: the next one follows.
      await post(`/frame?sender=${sender}`, await snapshot(), FRAME_PATIENCE_MILLISECONDS)
        .catch(() => pause(500));
    }
    await next;
  }
}

/** Opens the camera afresh, which is also the cure for one that has frozen. */
export async function film() {
  if (opening) return;
  opening = true;
  stop();
  const chosen = await open();
  const stream = current;
  opening = false;
  if (chosen) {
    otherTabs.postMessage("filming");
    update({ filming: true });
    await send(stream);
  }
  if (opening || (current && current !== stream)) return;
  stop();
  video.hidden = true;
  update({ filming: false });
}

otherTabs.addEventListener("message", stop);

document.addEventListener("visibilitychange", () => {
  if (current && !document.hidden) video.play().catch(() => {});
});

onChange(({ feed }) => {
  const mine = feed.sender === sender;
  const phone = location.protocol === "https:";
  goOn.hidden = !(feed.sender && feed.trouble && (mine || phone));
  setText(goOn, mine ? t("Go on filming") : t("Film with this device"));
});
