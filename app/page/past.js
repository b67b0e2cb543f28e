// The stored games and the standings. Each game opens for review, and those that are ticked are shared.

import { html, toast } from "./dom.js";
import { t } from "./language.js";
import { review } from "./review.js";
import { post } from "./server.js";
import { share } from "./sharing.js";

const AT_A_TIME = 100;

function result(game) {
  if (game.winner) return t("won by {player}", { player: game.winner_name });
  return game.result === "drawn" ? t("a draw") : t("unfinished");
}

function item(game, ticked, changed) {
  const when = new Date(game.started).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  const facts = [when, game.title, t("moves: {moves}", game), game.missed_calls && t("missed calls: {missed_calls}", game)];
  return html("li", {},
    html("input", { type: "checkbox", value: game.id, checked: ticked, "aria-label": t("Share the game of {when}", { when }) }),
    html("button", { onclick: () => review(game.id, changed) },
      html("strong", {}, game.players.join(" · ")), `: ${result(game)} `,
      game.guessed && html("span", { class: "tag guess" }, t("a guess")),
      html("small", {}, facts.filter(Boolean).join(" · "))),
    html("a", { href: `/past/${encodeURIComponent(game.id)}.txt`, download: `${game.id}.txt` }, t("Export")));
}

function standings() {
  const box = html("section", { id: "standings", class: "choices" }, html("p", { class: "muted" }, t("Counting…")));
  const show = ({ table: [headings, ...rows], note }) => box.replaceChildren(...[
    html("h2", {}, t("Standings")),
    rows.length > 0 && html("table", { class: "sheet" },
      html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading))),
      rows.map(([name, ...figures]) => html("tr", {}, html("th", { scope: "row" }, name), figures.map((text) => html("td", {}, text))))),
    note && html("small", {}, note),
  ].filter(Boolean));
  post("/past/standings").then(show, (error) => box.replaceChildren(error.message));
  return box;
}

/** Fills `box`, and again whenever one of its games is changed. The latest day's games begin ticked. */
export async function showPastGames(box, most = AT_A_TIME, ticked = null) {
  const { games, more, damaged } = await post("/past", { most });
  games.reverse();
  const chosen = () => [...box.querySelectorAll(":checked")].map((tick) => tick.value).reverse();
  const again = (count) => showPastGames(box, count, chosen()).catch((error) => toast(error.message));
  const isTicked = (game) => ticked?.includes(game.id) ?? game.started.slice(0, 10) === games[0].started.slice(0, 10);
  const warnings = damaged.map((text) => html("p", { class: "notice fault" }, text));
  if (!games.length) {
    box.replaceChildren(html("p", {}, t("No game has been stored yet.")), ...warnings);
    return;
  }
  const scrolled = box.querySelector("ul")?.scrollTop ?? 0;
  box.replaceChildren(
    html("section", { class: "choices" },
      html("ul", { id: "past-list" },
        games.map((game) => item(game, isTicked(game), () => again(most))),
        more && html("li", {}, html("button", { class: "quiet", onclick: () => again(most + AT_A_TIME) }, t("Show older games")))),
      warnings,
      html("div", { class: "row" },
        html("a", { href: "/past.csv", download: "games.csv" }, t("Save the list for a spreadsheet")),
        html("button", { class: "primary", onclick: () => (chosen().length ? share(chosen()) : toast(t("tick the games to share"))) },
          t("Share the ticked games")))),
    standings());
  box.querySelector("ul").scrollTop = scrolled;
}
