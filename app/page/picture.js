// The live picture, with the grid and the marks drawn on it.

import { byId, redraw } from "./dom.js";
import { arrowsOf, marksOf } from "./marks.js";
import { badge, letterSize, markings, nameLabels } from "./markings.js";
import { PATIENCE_MILLISECONDS, pause, within } from "./server.js";
import { onChange, store } from "./store.js";

const picture = byId("picture");
const overlay = byId("overlay");

async function followPicture() {
  let shown = "";
  for (;;) {
    try {
      if (document.hidden || store.filming) {
        await pause(300);
        continue;
      }
      const response = await fetch(`/picture?after=${shown}`, { signal: within(PATIENCE_MILLISECONDS) });
      if (!response.ok) throw new Error(response.statusText);
      if (response.status === 204) continue;
      shown = response.headers.get("X-Frame");
      const old = picture.src;
      picture.src = URL.createObjectURL(await response.blob());
      await picture.decode().finally(() => URL.revokeObjectURL(old));
    } catch {
      await pause(1000);
    }
  }
}

onChange((state) => {
  const { size, outlines } = state.view;
  byId("stage").style.setProperty("--shape", size ? size.join(" / ") : "");
  picture.hidden = !size || store.filming;
  byId("no-picture").hidden = Boolean(size) || store.filming;
  byId("progress").hidden = !state.feed.progress || state.feed.progress === 1;
  byId("progress").value = state.feed.progress ?? 0;

  const [marks, arrows, names] = [marksOf(state), arrowsOf(state), state.cells.map((cell) => cell.name)];
  const people = state.people.slice(0, state.seats.length).map((name, index) => ({ name, side: state.sides[index] }))
    .filter(({ name, side }) => name && side !== null);
  redraw(overlay, [size, outlines, marks, arrows, people, store.taps], () => {
    if (!size) return [];
    overlay.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    return store.taps?.map((point, index) => badge(point, `${index + 1}`, "advised", letterSize(size)))
      ?? [markings(state.view, names, state.columns, marks, arrows), nameLabels(people, size)];
  });
});

followPicture();
