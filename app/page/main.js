// Each module draws its own part of the page whenever the store changes.

import "./advice.js";
import "./awake.js";
import "./banner.js";
import "./cameras.js";
import "./corners.js";
import "./files.js";
import "./gauge.js";
import "./language-menu.js";
import "./looking-back.js";
import "./microphone.js";
import "./moves.js";
import "./photos.js";
import "./picture.js";
import "./players.js";
import "./profiles.js";
import "./recap.js";
import "./report.js";
import "./settings.js";
import "./table.js";
import "./teaching.js";
import "./voice.js";
import { follow } from "./follow.js";
import { loadGames } from "./games.js";
import { store } from "./store.js";

for (const button of document.querySelectorAll("[data-close]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}

document.body.classList.toggle("read-only", store.readOnly);
// The token is in a cookie by now. A player's should not linger in the address bar.
if (!store.readOnly) history.replaceState(null, "", location.pathname);
loadGames().then(follow);
