// A hidden hand of pieces. It stays on this device, and only requests for advice carry it.

import { recall, remember } from "./device.js";

/**
 * `seat` and `name` say whose device this is. Each entry is what they said they held, `after` some
 * acts of the `game`. The present hand is worked out from those, so a reload changes nothing.
 */
let kept = recall("hand") ?? { seat: null, name: "", game: null, entries: [] };

/** The player whose hand it is, or null until someone has said. A person may change seats. */
export function holderOf({ seats, people }) {
  const seat = kept.name ? people.indexOf(kept.name) + 1 : kept.seat;
  return seats.indexOf(seat) + 1 || null;
}

export function claim({ people }, seat) {
  kept = remember("hand", { ...kept, seat, name: people[seat - 1] ?? "" });
}

const gameKey = ({ id, run, acts }) => id ?? `${run} ${acts[0]?.view}`;
const actKey = ({ view, action }) => `${view} ${action}`;
const entriesOf = (state) => (kept.game === gameKey(state) ? kept.entries : []);

/** What was said after a move of the holder's own is void once that move is taken back. */
function standingEntries(state) {
  const standing = new Set(state.acts.map(actKey));
  return entriesOf(state).filter(({ after }, index) =>
    index === 0 || after.every((act) => act.player !== holderOf(state) || standing.has(actKey(act))));
}

export function hold(state, pieces) {
  const entry = { after: state.acts, pieces };
  const earlier = standingEntries(state).filter(({ after }) => after.length < state.acts.length);
  kept = remember("hand", { ...kept, game: gameKey(state), entries: [...earlier, entry] });
}

/**
 * { pieces, stale }: stale if some have left it unseen. `step(hand, act, holder, state)` is the
 * game's word on what one act does to a hand.
 */
export function handOf(state, step) {
  const { after = [], pieces = [] } = standingEntries(state).at(-1) ?? {};
  const known = new Set(after.map(actKey));
  const hand = state.acts.filter((act) => !known.has(actKey(act)))
    .reduce((held, act) => step(held, act, holderOf(state), state), { pieces, stale: false });
  return { pieces: hand.pieces, stale: hand.stale && hand.pieces.length > 0 };
}
