// The list of stored games. Each opens for review, or is saved in the short notation.

import { byId, html, toast } from "./dom.js";
import { t } from "./language.js";
import { review } from "./review.js";
import { post } from "./server.js";
import { onChange, store } from "./store.js";

function result(game) {
  if (game.winner) return t("won by {player}", { player: game.winner_name });
  return game.result === "drawn" ? t("a draw") : t("unfinished");
}

function item(game) {
  const when = new Date(game.started).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  const title = store.state.games.find((known) => known.name === game.game)?.title;
  const facts = [when, title, t("moves: {moves}", game), game.missed_calls && t("missed calls: {missed_calls}", game)];
  return html("li", {},
    html("button", { onclick: () => review(game.id) },
      html("strong", {}, game.players.join(" · ")), `: ${result(game)}`,
      html("small", {}, facts.filter(Boolean).join(" · "))),
    html("a", { href: `/past/${encodeURIComponent(game.id)}.txt`, download: `${game.id}.txt` }, t("Export")));
}

byId("open-past").addEventListener("click", async () => {
  try {
    const { games } = await post("/past");
    byId("past-list").replaceChildren(...games.length ? games.reverse().map(item) : [html("li", {}, t("No game has been stored yet."))]);
    byId("past").showModal();
  } catch (error) {
    toast(error.message);
  }
});

onChange((state) => { byId("open-past").hidden = !state.page.stores; });
