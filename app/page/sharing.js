// Make a page, an animation or subtitles of some games, to save or to hand to another app.

import { html, sentence, toast } from "./dom.js";
import { marked, t } from "./language.js";
import { post } from "./server.js";

const KINDS = {
  html: [marked("A page to send"), marked("One file that opens on any phone, with no network.")],
  gif: [marked("An animation"), marked("A GIF of one game.")],
  vtt: [marked("Subtitles"), marked("For the video that was imported, with its chapters.")],
};

const dialog = html("dialog", { id: "share", "aria-labelledby": "share-title" });
document.body.append(dialog);

let latest = 0;
let url = null;

function show(...parts) {
  dialog.replaceChildren(html("div", { class: "choices" },
    html("div", { class: "row" }, html("h2", { id: "share-title" }, t("Share")), html("button", { onclick: () => dialog.close() }, t("Close"))),
    parts));
}

function offer({ name, type, data, chapters }) {
  const file = new File([Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))], name, { type });
  URL.revokeObjectURL(url);
  url = URL.createObjectURL(file);
  const send = () => navigator.share({ files: [file] }).catch((error) => error.name === "AbortError" || toast(error.message));
  show(
    html("p", {}, t("{name} is ready ({size} kB). Nothing has been sent.", { name, size: Math.ceil(file.size / 1000) })),
    type === "image/gif" && html("img", { src: url, alt: name }),
    chapters.length > 0 && html("label", { class: "choices" }, t("Chapters, to paste under the video"),
      html("textarea", { readonly: "", rows: 5 }, chapters.join("\n"))),
    html("div", { class: "row" },
      navigator.canShare?.({ files: [file] }) && html("button", { onclick: send }, t("Send it with an app")),
      html("button", { class: "primary", onclick: () => html("a", { href: url, download: name }).click() }, t("Save it"))));
  dialog.querySelector(".primary").focus();
}

function choose(games, photos, trouble) {
  const tick = html("input", { type: "checkbox", checked: photos });
  async function make(kind) {
    const mine = ++latest;
    show(html("p", { role: "status" }, t("Making it…")));
    try {
      const made = await post("/share", { games, kind, photos: tick.checked });
      if (mine === latest) offer(made);
    } catch (error) {
      if (mine === latest) choose(games, tick.checked, error.message);
    }
  }
  show(
    trouble && html("p", { class: "notice fault", role: "alert" }, sentence(trouble)),
    Object.entries(KINDS).map(([kind, [title, purpose]]) =>
      html("button", { class: "kind", disabled: kind === "gif" && games.length > 1, onclick: () => make(kind) },
        html("strong", {}, t(title)), html("small", {}, t(purpose)))),
    html("label", {}, tick, " ", t("With photos, cropped to the board. People behind it may show.")));
}

/** `games` are ids. With none, it is the latest game. */
export function share(games) {
  latest += 1;
  choose(games, true);
  dialog.showModal();
}
