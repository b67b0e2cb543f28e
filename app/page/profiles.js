// Choose a taught set, begin to teach one, and offer to learn from a corrected cell.

import { mayEndGame, mayEndTeaching } from "./at-stake.js";
import { byId, html, setText, toast } from "./dom.js";
import { GAMES } from "./games.js";
import { t } from "./language.js";
import { act, post } from "./server.js";
import { onChange, store } from "./store.js";

const dialog = byId("profiles");
const fields = byId("teach-form").elements;
const offer = byId("learn");

const offerBox = () => { byId("box-fields").hidden = !GAMES[fields.game.value].boxesDiffer; };

async function use(name) {
  const { ends_game: endsGame } = await post("/profile/effect", { name });
  const label = t("Change the set");
  if (await mayEndTeaching(label) && (!endsGame || await mayEndGame(label)) && await act("/profile", { name })) dialog.close();
}

function choice(name, label) {
  const onclick = () => use(name).catch((error) => toast(error.message));
  return html("button", { "aria-pressed": `${name === store.state.profile.name}`, onclick }, label);
}

byId("open-profiles").addEventListener("click", async () => {
  const { games, game, profile } = store.state;
  try {
    const { names, usual } = await post("/profiles");
    const taught = names.map((name) => choice(name, name));
    byId("profile-list").replaceChildren(...names.length ? [choice(null, t("An ordinary set")), ...taught] : []);
    fields.name.value = profile.name ?? usual;
  } catch (error) {
    toast(error.message);
    return;
  }
  fields.game.replaceChildren(...games.map(({ name, title }) => html("option", { value: name }, title)));
  if (game) fields.game.value = game;
  offerBox();
  dialog.showModal();
});

fields.game.addEventListener("change", offerBox);

byId("teach-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const box = byId("box-fields").hidden ? {} : { tray: fields.tray.value, tiles: fields.tiles.value };
  if (!(await mayEndTeaching(t("Teach it")) && await mayEndGame(t("Teach it")))) return;
  if (await act("/teach/begin", { name: fields.name.value, game: fields.game.value, ...box })) dialog.close();
});

/** A cell has been corrected. Nothing is kept unless the player says so. */
export function offerToLearn(cell) {
  offer.dataset.cell = cell;
  offer.dataset.board = store.state.board;
  offer.hidden = false;
}

byId("learn-no").addEventListener("click", () => { offer.hidden = true; });

byId("learn-yes").addEventListener("click", async ({ target }) => {
  target.disabled = true;
  try {
    toast((await post("/teach/correction", { cell: offer.dataset.cell })).message);
    offer.hidden = true;
  } catch (error) {
    toast(error.message);
  }
  target.disabled = false;
});

onChange(({ profile, board }) => {
  setText(byId("open-profiles"), profile.name ? t("Set: {name}", profile) : t("My set"));
  if (board !== offer.dataset.board) offer.hidden = true;
});
