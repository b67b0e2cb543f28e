// The live page's ways to its past games: the list, the review and sharing.

import { byId, toast } from "./dom.js";
import { showPastGames } from "./past.js";
import { review } from "./review.js";
import { share } from "./sharing.js";
import { onChange } from "./store.js";

byId("open-past").addEventListener("click", () =>
  showPastGames(byId("past-games")).then(() => byId("past").showModal(), (error) => toast(error.message)));
byId("open-review").addEventListener("click", () => review());
byId("open-share").addEventListener("click", () => share([]));

onChange((state) => {
  byId("open-past").hidden = !state.page.stores;
  byId("open-review").hidden = state.mode !== "announce" && state.moves > 0 && !state.over;
  byId("open-share").hidden = !state.over;
});
