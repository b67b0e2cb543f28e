// Make a zip of a game for a bug report, and show all its photos before it is saved.

import { byId, html, sentence, toast } from "./dom.js";
import { t } from "./language.js";
import { post } from "./server.js";

const dialog = html("dialog", { id: "report", "aria-labelledby": "report-title" });
document.body.append(dialog);

const photo = (url, index) => html("a", { href: url, target: "_blank" },
  html("img", { src: url, loading: "lazy", alt: t("Photo {number}", { number: index + 1 }) }));

function show({ name, url, contents, photos }) {
  const save = () => html("a", { href: url, download: name }).click();
  dialog.replaceChildren(html("div", { class: "choices" },
    html("h2", { id: "report-title", tabindex: -1, autofocus: "" }, t("Report a mistake")),
    photos.length > 0 && [
      html("p", {}, t("The report holds these photos, with anyone who is in them. Look at them before you send it.")),
      html("div", { class: "contact-sheet" }, photos.map(photo)),
    ],
    html("p", {}, t("Save this zip, and attach it to your bug report. Nothing is sent.")),
    html("details", {}, html("summary", {}, t("What is in it")), html("ul", {}, contents.map(([file, purpose]) =>
      html("li", {}, html("small", {}, html("strong", {}, file), ": ", sentence(purpose)))))),
    html("div", { class: "row" },
      html("button", { onclick: () => dialog.close() }, t("Close")),
      html("button", { class: "primary", onclick: save }, t("Save the zip")))));
  dialog.showModal();
}

/** Of a stored game by its id, or else of the latest. */
export const report = (game) => post("/report", { game }).then(show, (error) => toast(error.message));

byId("open-report")?.addEventListener("click", () => report());
