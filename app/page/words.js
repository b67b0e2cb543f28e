// The words for a set's attributes, which its owner may have changed.

import { t } from "./language.js";
import { store } from "./store.js";

/** A piece's description in our words, such as "tall dark round hollow", in the players'. */
export function inTheirWords(description) {
  const { words, teaching } = store.state?.profile ?? { words: {} };
  const theirs = new Map(Object.entries(teaching?.words ?? words));
  return description.replace(/minus 2|[a-z]+/g, (word) => theirs.get(word) ?? t(word));
}
