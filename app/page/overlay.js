// The page for a stream: names, score, diagram and headline. It shows no hint of any kind.

import { playerCards } from "./cards.js";
import { diagram } from "./diagram.js";
import { byId, redraw, setText } from "./dom.js";
import { follow } from "./follow.js";
import { gameOf, loadGames } from "./games.js";
import { byCell } from "./marks.js";
import { withShortNames } from "./names.js";
import { onChange, store } from "./store.js";

onChange((state) => {
  // The viewers are better off with nothing than with a stale board.
  byId("scoreboard").hidden = !gameOf(state) || !store.connected;
  if (!gameOf(state)) return;
  const marks = byCell({ line: state.line });
  const cells = state.cells.map(({ name, piece }) => ({ name, piece }));
  playerCards(byId("players"), state);
  redraw(byId("diagram"), [cells, marks, state.eighths], () => diagram(state, cells, marks));
  setText(byId("prompt"), withShortNames(state, state.prompt));
});

loadGames().then(follow);
