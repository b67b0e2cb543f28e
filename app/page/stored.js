// The page of `games --page`: the stored games, with no camera and no game in play.

import "./files.js";
import { byId, html, toast } from "./dom.js";
import { loadGames } from "./games.js";
import { followImports } from "./importing.js";
import { useCatalogue } from "./language.js";
import { showPastGames } from "./past.js";
import { get, post } from "./server.js";

const complain = (error) => toast(error.message);

async function show() {
  const [catalogue, names] = await Promise.all([get("/messages"), get("/languages")]);
  useCatalogue(catalogue);
  byId("language").replaceChildren(...Object.entries(names).map(([value, name]) =>
    html("option", { value, lang: value, selected: value === catalogue.language }, name)));
  followImports();
  await showPastGames(byId("past-games"));
}

byId("language").addEventListener("change", ({ target }) => post("/language", { language: target.value }).then(show).catch(complain));

document.addEventListener("games-imported", () => showPastGames(byId("past-games")).catch(complain));

for (const button of document.querySelectorAll("[data-close]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}

// The token is in a cookie by now, and should not linger in the address bar.
history.replaceState(null, "", location.pathname);
loadGames().then(show).catch(complain);
