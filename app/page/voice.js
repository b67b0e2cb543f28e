// Say each announcement aloud. A browser without speech is simply silent.

import { byId, setText } from "./dom.js";
import { marked, t } from "./language.js";
import { onChange, store } from "./store.js";

const button = byId("voice");
const synthesis = window.speechSynthesis;
// A voice that has fallen this many sentences behind starts afresh.
const BACKLOG = 4;
const LABELS = { all: marked("Voice on"), quiet: marked("Quiet voice"), off: marked("Voice off") };
const NEXT = { off: "all", all: "quiet", quiet: "off" };

/** "all", "quiet" or "off". */
let wanted = null;
let heard = null;
// Safari may never end an utterance that nothing refers to.
const queued = new Set();
let blocked = false;

// Android writes en_US.
const languageOf = (voice) => voice.lang.replace("_", "-");

function bestVoice() {
  const ours = (voice) => languageOf(voice).split("-")[0] === document.documentElement.lang;
  // Some browsers' usual voice is on their maker's servers.
  const voices = synthesis.getVoices().filter((one) => one.localService && ours(one));
  // Safari calls every voice the default, and lists its joke voices first.
  const joke = (voice) => /speech\.synthesis\.voice|eloquence/.test(voice.voiceURI);
  const merit = (voice) =>
    4 * !joke(voice) + 2 * voice.default + navigator.languages.includes(languageOf(voice));
  return voices.sort((a, b) => merit(b) - merit(a))[0] ?? null;
}

// The list is empty until some time after it is first asked for.
synthesis?.getVoices();

/** All of the page's speech goes through here. "speaking" events carry the words, then null. */
export function speak(text) {
  if (wanted === "off" || !synthesis) return;
  if (queued.size >= BACKLOG) {
    synthesis.cancel();
    queued.clear();
  }
  const utterance = new SpeechSynthesisUtterance(text);
  const tell = (detail) => document.dispatchEvent(new CustomEvent("speaking", { detail }));
  utterance.voice = bestVoice();
  // With no voice chosen, the browser goes by this.
  utterance.lang = utterance.voice ? languageOf(utterance.voice) : document.documentElement.lang;
  utterance.onstart = () => tell(text);
  utterance.onend = utterance.onerror = (event) => {
    queued.delete(utterance);
    blocked = event.error === "not-allowed";
    tell(null);
    show();
  };
  queued.add(utterance);
  synthesis.speak(utterance);
}

function show() {
  button.hidden = !synthesis;
  button.setAttribute("aria-pressed", wanted !== "off" && !blocked);
  setText(button, blocked && wanted !== "off" ? t("Tap for voice") : t(LABELS[wanted]));
}

button.addEventListener("click", () => {
  if (!blocked || wanted === "off") wanted = NEXT[wanted];
  blocked = false;
  synthesis.cancel();
  // Browsers allow speech only once it has been started by a tap.
  speak(wanted === "quiet" ? t("I will say only faults, questions and results.") : t(LABELS[wanted]));
  show();
});

// What was announced while this tab did not listen is no longer news.
document.addEventListener("resting", () => (heard = null));

onChange((state) => {
  if (wanted === null) {
    // One voice is enough for a table, so phones start silent.
    wanted = location.protocol === "http:" && !store.readOnly ? state.page.voice : "off";
    blocked = navigator.userActivation?.hasBeenActive === false;
  }
  show();
  const latest = state.announcements.at(-1)?.serial ?? 0;
  if (heard?.run === state.run) {
    const news = state.announcements.filter((said) => said.serial > heard.serial);
    for (const said of news) if (said.pressing || wanted === "all") speak(said.message);
  }
  heard = { run: state.run, serial: latest };
});
