// Send files that are dropped or chosen: each video by itself, and photos together, for foureyes
// to put in order. It also serves a page that has no table.

import { ask } from "./ask.js";
import { byId, toast } from "./dom.js";
import { followImports, offerToShow, showSending } from "./importing.js";
import { t } from "./language.js";
import { pause, post, refresh } from "./server.js";
import { onChange, store } from "./store.js";

// What a folder holds besides its pictures.
const CLUTTER = /^\.|\.(aae|db|foureyes|ini|jsonl?|txt|xmp)$/i;
// A browser knows the type only of some videos.
const VIDEO = /\.(3gp|avi|m2ts|m4v|mkv|mov|mp4|mpe?g|mts|webm|wmv)$/i;

let queue = Promise.resolve();
/** Cancel drops all that was queued before it. */
let cancellations = 0;

async function filesIn(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (let some; (some = await new Promise((...ways) => reader.readEntries(...ways))).length;) entries.push(...some);
  const pictures = entries.filter((entry) => entry.isFile && !CLUTTER.test(entry.name));
  if (!pictures.length) throw new Error(t("{name} holds no photo or video", { name: folder.name }));
  return Promise.all(pictures.map((entry) => new Promise((...ways) => entry.file(...ways))));
}

/** The photos as one drop, and each video as another. An iPhone keeps a clip beside each photo. */
function inDrops(files) {
  const wanted = files.length > 1 ? files.filter((file) => !CLUTTER.test(file.name)) : files;
  const isVideo = ({ name, type }) => type.startsWith("video/") || VIDEO.test(name);
  const stem = ({ name }) => name.replace(/\.[^.]*$/, "");
  const photos = wanted.filter((file) => !isVideo(file));
  const videos = wanted.filter((file) => isVideo(file) && !photos.some((photo) => stem(photo) === stem(file)));
  videos.sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  return [photos, ...videos.map((video) => [video])].filter((drop) => drop.length);
}

/** Unlike fetch, XMLHttpRequest tells how much has been sent. Resolves to false on Cancel. */
function upload(file, drop, shareAt) {
  const request = new XMLHttpRequest();
  const cancel = () => {
    cancellations += 1;
    request.abort();
  };
  const show = (bytes) => showSending({ name: file.name, progress: shareAt(bytes), cancel });
  return new Promise((done, fail) => {
    request.open("POST", `/drop/file?${new URLSearchParams({ drop, name: file.name })}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded }) => show(loaded);
    request.onabort = () => done(false);
    request.onerror = () => fail(new Error(t("foureyes does not answer")));
    request.onload = () => (request.status === 200 ? done(true) : fail(new Error(request.response?.error ?? request.statusText)));
    show(0);
    request.send(file);
  });
}

/** Resolves to whether all have been sent. */
async function uploadAll(files, drop, bytes) {
  let sent = 0;
  try {
    for (const file of files) {
      if (!(await upload(file, drop, (more) => (sent + more) / (bytes || 1)))) return false;
      sent += file.size;
    }
    return true;
  } finally {
    showSending(null);
  }
}

/** Resolves to false if the players would rather not go on. */
async function finish(drop, play) {
  const { taken } = await post("/drop/finish", { drop, play, same: byId("same-game")?.checked || null });
  const game = !taken && await ask(t("A game is in play. What are these files?"), [
    ["new", t("Another game: end this one")],
    ["same", t("More of this game")],
  ]);
  if (game) await post("/drop/finish", { drop, play: true, same: game === "same" });
  return taken || Boolean(game);
}

/** So that the next photos do not cut these short. */
async function photosShown() {
  await refresh();
  while (store.connected && store.state.feed.photos_left) await pause(100);
}

/** With `play`, a video is shown at its own pace, and is not imported. */
async function send(files, play) {
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  const { drop } = await post("/drop/begin", { bytes, files: files.length });
  if (!(await uploadAll(files, drop, bytes) && await finish(drop, play))) return post("/drop/discard", { drop });
  followImports();
  if (!store.state) return;
  if (files.length === 1) offerToShow(files[0].name, () => enqueue(Promise.resolve(files), true));
  await photosShown();
}

const complain = (error) => toast(error.message);

/** `gathering` resolves to the files. */
function enqueue(gathering, play = false) {
  byId("cameras")?.close();
  const [drops, since] = [gathering.then(inDrops, (error) => complain(error) ?? []), cancellations];
  queue = queue.then(async () => {
    for (const files of await drops) if (cancellations === since) await send(files, play).catch(complain);
  });
}

byId("choose-file")?.addEventListener("click", () => byId("file").click());
byId("file")?.addEventListener("change", ({ target }) => {
  enqueue(Promise.resolve([...target.files]));
  target.value = "";
});

// Or the browser would leave the page to show the file.
for (const name of ["dragenter", "dragover", "drop"]) document.addEventListener(name, (event) => event.preventDefault());

document.addEventListener("drop", (event) => {
  if (store.readOnly) return;
  // What was dropped can be had only while the event lasts.
  const loose = [];
  for (const item of [...event.dataTransfer.items].filter(({ kind }) => kind === "file")) {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) enqueue(filesIn(entry));
    else loose.push(item.getAsFile());
  }
  enqueue(Promise.resolve(loose));
});

let seen = null;

// Its sentences are in the table's language, and a restart forgets them.
onChange(({ run, page }) => {
  if (store.readOnly || seen === `${run} ${page.language}`) return;
  seen = `${run} ${page.language}`;
  followImports();
});
