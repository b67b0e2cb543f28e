// A name may have 40 characters, which is more than a phone has room for beside the picture.

const LETTERS = 16;

/** The end is kept, where "Ann" and "Ann 2" differ. */
export function shortened(name, most = LETTERS) {
  const letters = [...name];
  return letters.length > most ? [...letters.slice(0, most - 3), "…", ...letters.slice(-2)].join("") : name;
}

/** Names that would then look alike stay whole. */
export function withShortNames({ people }, text) {
  const distinct = (name) => people.filter((other) => shortened(other) === shortened(name)).length === 1;
  return people.filter((name) => name && distinct(name))
    .sort((a, b) => b.length - a.length)
    .reduce((said, name) => said.replaceAll(name, () => shortened(name)), text);
}
