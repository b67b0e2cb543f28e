// Make a zip of the last game for a bug report, and show what is in it before it is saved.

import { byId, html, sentence, toast } from "./dom.js";
import { t } from "./language.js";
import { post } from "./server.js";

const dialog = html("dialog", { id: "report", "aria-labelledby": "report-title" });
document.body.append(dialog);

function photo(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const src = URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" }));
  const image = html("img", { src, alt: t("The last of its photos"), onload: () => URL.revokeObjectURL(src) });
  Object.assign(image.style, { maxWidth: "100%", maxHeight: "20vh" });
  return image;
}

function show({ name, contents, preview }) {
  const save = () => html("a", { href: "/report.zip", download: name }).click();
  dialog.replaceChildren(
    html("h2", { id: "report-title" }, t("Report a mistake")),
    html("p", {}, t("Save this zip of the last game, and attach it to your bug report. Nothing is sent.")),
    html("ul", {}, contents.map(([file, purpose]) =>
      html("li", {}, html("small", {}, html("strong", {}, file), ": ", sentence(purpose))))),
    preview ? photo(preview) : "",
    html("div", { class: "row" },
      html("button", { onclick: () => dialog.close() }, t("Close")),
      html("button", { class: "primary", autofocus: "", onclick: save }, t("Save the zip"))),
  );
  dialog.showModal();
}

/** Of a stored game by its id, or else of the latest. */
export const report = (game) => post("/report", { game }).then(show, (error) => toast(error.message));

byId("open-report")?.addEventListener("click", () => report());
