// The page's words, from the same catalogue as the referee's.

let messages = new Map();
/** What index.html says in English, and how to put other words in its place. */
const written = [];

/** `template` must be written out, so that it can be found for the catalogue. */
export const t = (template, values = {}) =>
  (messages.get(template) ?? template).replace(/\{(\w+)\}/g, (field, name) => values[name] ?? field);

/** Puts a text in the catalogue, for a `t` that comes later. */
export const marked = (template) => template;

export const number = (value) => value.toLocaleString(document.documentElement.lang);

const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (walker.nextNode()) {
  const node = walker.currentNode;
  const [, before, text, after] = node.data.match(/^(\s*)(.*?)(\s*)$/s);
  if (text) written.push([text, (words) => { node.data = before + words + after; }]);
}
for (const name of ["aria-label", "title", "alt"]) {
  for (const element of document.querySelectorAll(`[${name}]`)) {
    written.push([element.getAttribute(name), (words) => element.setAttribute(name, words)]);
  }
}

export function useCatalogue(catalogue) {
  messages = new Map(Object.entries(catalogue.messages));
  document.documentElement.lang = catalogue.language;
  for (const [text, put] of written) put(t(text));
}
