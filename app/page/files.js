// Referee files that are dropped or chosen: one drop at a time, and one file at a time.

import { ask } from "./ask.js";
import { byId, toast } from "./dom.js";
import { t } from "./language.js";
import { pause, post, refresh } from "./server.js";
import { store } from "./store.js";

const naturally = new Intl.Collator(undefined, { numeric: true });
// What a folder holds besides its pictures.
const CLUTTER = /^\.|\.(aae|db|foureyes|ini|jsonl?|txt|xmp)$/i;

let queue = Promise.resolve();

/** In the order of their names, without an iPhone's edited IMG_E0001 where IMG_0001 is there. */
function inOrder(files) {
  const stem = ({ name }) => name.replace(/\.[^.]*$/, "").toUpperCase();
  const twins = new Set(files.map(stem).filter((one) => one.startsWith("IMG_")).map((one) => `IMG_E${one.slice(4)}`));
  return files.filter((file) => !twins.has(stem(file))).sort((a, b) => naturally.compare(a.name, b.name));
}

async function filesIn(folder) {
  const reader = folder.createReader();
  const entries = [];
  // A browser lists a hundred at a time.
  for (let more; (more = await new Promise((...ways) => reader.readEntries(...ways))).length;) entries.push(...more);
  const pictures = entries.filter((entry) => entry.isFile && !CLUTTER.test(entry.name));
  if (!pictures.length) throw new Error(t("{name} holds no photo or video", { name: folder.name }));
  return Promise.all(pictures.map((entry) => new Promise((...ways) => entry.file(...ways))));
}

/** "same", "new", or null if the players would rather not. */
function whichGame() {
  const { moves, over } = store.state;
  if (byId("same-game").checked) return "same";
  if (!moves || over) return "new";
  return ask(t("A game is in play. What are these files?"), [
    ["new", t("Another game: end this one")],
    ["same", t("More of this game")],
  ]);
}

async function played() {
  await refresh();
  while (store.state.feed.progress !== null && !store.state.feed.finished) await pause(100);
}

async function upload(files) {
  const game = files.length && await whichGame();
  if (!game) return;
  const query = { drop: crypto.randomUUID(), game };
  const refusals = new Set();
  for (const file of inOrder(files)) {
    const limit = store.state.feed.upload_limit;
    try {
      if (file.size > limit) throw new Error(t("{name} is over the limit of {limit} MB", { name: file.name, limit: limit / 2 ** 20 }));
      await post(`/upload?${new URLSearchParams({ ...query, name: file.name })}`, file);
      Object.assign(query, { game: "same", later: 1 });
      await played();
    } catch (error) {
      toast([...refusals.add(error.message)].join("; "));
      if (error.status === 409) return;
    }
  }
}

/** `gathering` resolves to the files. */
function enqueue(gathering) {
  byId("cameras").close();
  const files = gathering.catch((error) => toast(error.message) ?? []);
  queue = queue.then(() => files).then(upload);
}

byId("choose-file").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  enqueue(Promise.resolve([...target.files]));
  target.value = "";
});

document.addEventListener("drop", (event) => {
  if (store.readOnly) return;
  // What was dropped can be had only while the event lasts.
  const dropped = [...event.dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
  });
  enqueue(Promise.all(dropped).then((files) => files.flat()));
});
