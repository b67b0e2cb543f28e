// Choose the table's language.

import { byId, html } from "./dom.js";
import { act } from "./server.js";
import { onChange } from "./store.js";

const select = byId("language");
let current = null;

fetch("/languages").then((response) => response.json()).then((names) => {
  select.replaceChildren(...Object.entries(names).map(([value, name]) =>
    html("option", { value, lang: value, selected: value === current }, name)));
});

select.addEventListener("change", () => act("/language", { language: select.value }));

onChange(({ page }) => {
  if (page.language !== current) select.value = current = page.language;
});
