// Choose what the referee looks at: a camera of the computer, or this device's.

import { byId, html, setText, toast } from "./dom.js";
import { t } from "./language.js";
import { film } from "./own-camera.js";
import { act, get } from "./server.js";
import { onChange, store } from "./store.js";

const dialog = byId("cameras");

byId("open-cameras").addEventListener("click", async () => {
  dialog.showModal();
  const [{ cameras }, { token }] = await Promise.all([get("/cameras", 0), get("/viewer-token")])
    .catch((error) => toast(error.message) ?? [{ cameras: [] }, {}]);
  for (const page of token ? ["screen", "overlay"] : []) byId(`${page}-link`).href = `/${page}?token=${token}`;
  const choose = async (number) => await act("/camera", { number }) && dialog.close();
  byId("camera-list").replaceChildren(...cameras.map(({ number, name }) =>
    html("button", { onclick: () => choose(number) }, t("{name} (on the computer)", { name }))));
});

for (const button of document.querySelectorAll(".use-own-camera")) {
  button.addEventListener("click", () => {
    dialog.close();
    film();
  });
}

onChange((state) => {
  setText(byId("feed-name"), t("Now showing {name}.", state.feed));
  const inviting = state.page.phone && location.protocol === "http:" && !store.readOnly;
  byId("invitation").hidden = byId("phone-code").hidden = !inviting;
  for (const code of [byId("phone-code"), byId("invitation").firstElementChild]) {
    if (inviting && code.dataset.run !== state.run) {
      code.dataset.run = state.run;
      code.src = `/phone.png?${state.run}`;
    }
  }
});
