// Say that photos of the table are kept, and let the players stop that or delete them.

import { confirmed } from "./ask.js";
import { byId, setText, toast } from "./dom.js";
import { number, t } from "./language.js";
import { act, get } from "./server.js";
import { onChange, store } from "./store.js";

const dialog = byId("photos");
const keep = byId("keep-photos");

async function measure() {
  const { bytes } = await get("/photos", 0);
  setText(byId("photos-size"), bytes ? t("The photos that are kept take {size} MB.", { size: number(Math.ceil(bytes / 1e5) / 10) }) : t("No photo is stored."));
  byId("delete-photos").disabled = !bytes;
}

const complain = (error) => toast(error.message);

byId("open-photos").addEventListener("click", () => measure().then(() => dialog.showModal(), complain));

keep.addEventListener("click", (event) => {
  // The box follows the state, like everything else.
  event.preventDefault();
  act("/photos/keep", { keep: !store.state.page.keeps_photos });
});

byId("delete-photos").addEventListener("click", async () => {
  const question = t("Delete the photos of every stored game? The moves and results stay.");
  if (await confirmed(question, t("Delete the photos")) && await act("/photos/delete")) measure().catch(complain);
});

onChange(({ page }) => {
  byId("privacy").hidden = !page.stores || store.readOnly;
  keep.checked = page.keeps_photos;
  byId("photos-recorded").hidden = !page.recording;
  setText(byId("photos-kept"), page.keeps_photos || page.recording ? t("Photos of the table are kept on this computer.") : t("No new photo of the table is kept."));
});
