"""A scripted game on a held-out set, as video or as photos, with all that gets in the way."""

from collections import Counter
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np

from foureyes.calibration.pose import cell_centres, transform
from foureyes.engine.grid import EMPTY, Board
from training import held_out
from training.films import studio
from training.films.camcorder import Camcorder
from training.films.clips import RATE
from training.films.distractions import Glare, PasserBy
from training.films.hands import Hand
from training.films.script import Script
from training.films.spares import Spares
from training.films.stage import Stage, Stop, Take
from training.films.studio import Placing
from training.render import sensor
from training.render.chance import Rng, chance, pick
from training.render.counters import CounterSet
from training.render.game_set import GameSet
from training.render.meshes import Array
from training.render.quarto import QuartoSet
from training.render.scene import BOARD, Camera, Solid
from training.render.slotted_tray import SlottedTraySet

# Shares of games.
_HELD_CAMERA, _TURNED_BOARD, _GLARE, _PASSERS_BY = 0.3, 0.2, 0.25, 0.5
_SPARES_IN_VIEW, _SIDE_BY_SIDE, _MUG = 0.75, 0.2, 0.3
# Shares of moves.
_HOVERS, _BUMPS, _KNOCKS, _LIGHT_CHANGES, _PHOTOS_WITH_A_HAND = 0.25, 0.06, 0.03, 0.06, 0.1
# Seconds between one hand's going and the next one's coming: brisk play.
_THINKING = 0.9, 1.4
# And between two stages of a Swap, with a channel out.
_SWAPPING = 0.1, 1.2
# Degrees above a flat board: a laptop, a tripod, a lamp arm.
_ELEVATIONS = [(20, 35), (35, 70), (70, 85)], [1, 3, 1]
_HAND_OVERS = ["set apart", "hand to hand", "unseen"], [2, 1, 1]
# In cells: how far off the board a hand carries things.
_LIFT = 0.4
# As a distance in red, green and blue: a counter this near its square's colour is hard to see.
_CAMOUFLAGE = 0.15


class Film:
    """Everything follows from the script and the seed."""

    def __init__(self, script: Script, seed: int, size: tuple[int, int] = (960, 540)) -> None:
        self._script, self._seed, self._size = script, seed, size
        rng = np.random.default_rng([seed, 5])
        game, elevations = str(script.settings.game), pick(rng, *_ELEVATIONS)
        self._table = table = held_out.tabletop(game, seed, elevations, script.slotted)[0]
        self._upright = table.set.board_to_table[2, 2] < 0.9
        self._spares = None
        if isinstance(table.set, QuartoSet):
            table.furniture = [solid for solid in table.furniture if solid.tag == BOARD]
            self._spares = Spares(table, rng) if chance(rng, _SPARES_IN_VIEW) else None
        self._hand_over = pick(rng, *_HAND_OVERS) if self._spares else "unseen"
        self._mug_from = rng.integers(1, len(script.beats)) if chance(rng, _MUG) else np.inf
        self._camera = self._aimed(rng)
        mugs = self._spares.mugs if self._spares and self._mug_from < np.inf else []
        allowed = studio.out_of_the_way(table, self._camera, [*table.room, *mugs])
        table.room = [solid for solid in table.room if solid in allowed]
        self._mug = [solid for solid in mugs if solid in allowed][:1]
        players = script.settings.players or 2
        step = rng.uniform(30, 60) if chance(rng, _SIDE_BY_SIDE) else 180 / (players - 1)
        self._seats = pick(rng, [-1, 1]) * (90 + step * np.arange(players) + rng.normal(0, 15))
        self.conditions = {
            "elevation": round(table.elevation),
            "spares": bool(self._spares),
            "hand_over": self._hand_over,
            "ordinary": _is_ordinary(table.set),
        }
        """What a reader of the scores may want to know."""

    def photos(self) -> Iterator[Take]:
        """One for each board, each from another angle. Now and then one before it has a hand."""
        rng, table = np.random.default_rng([self._seed, 2]), self._table
        things = [*table.room, *self._mug]

        def viewpoint() -> tuple[float, float]:
            round_the_table = rng.uniform(0, 360), rng.uniform(35, 70)
            return table.set.viewpoint(rng) if self._upright else round_the_table

        for index in range(len(self._script.beats)):
            camera = self._aimed(rng, viewpoint())
            while len(studio.out_of_the_way(table, camera, things)) < len(things):
                camera = self._aimed(rng, viewpoint())
            take = self._still(index, Placing(), camera=camera)
            image = sensor.add_noise(rng, sensor.grade(rng, take.image), rng.uniform(1, 5))
            if index and chance(rng, _PHOTOS_WITH_A_HAND):
                touched = self._touched(index) or [0]
                over = self._hand(0, EMPTY).laid_over(image, take.centres[touched[-1]])
                yield replace(take, image=over, hand_near=True)
            yield replace(take, image=image)

    def video(
        self, rate: int = RATE, thinking: tuple[float, float] = _THINKING, *, plain: bool = False
    ) -> Iterator[Take]:
        """A `plain` one is from a tripod, with no glare and nobody passing."""
        rng = np.random.default_rng([self._seed, 3])
        tremor = rng.uniform(0.5, 2.5) * chance(rng, _HELD_CAMERA)
        camcorder = Camcorder(rng, self._size, rng.uniform(1, 6), tremor)
        glare = Glare(rng, self._size) if chance(rng, _GLARE) else None
        passer_by = PasserBy(rng, self._size) if chance(rng, _PASSERS_BY) else None
        if plain:
            camcorder, glare, passer_by = Camcorder(rng, self._size, noise=3), None, None
        self.conditions |= {"held": bool(tremor), "glare": bool(glare), "people": bool(passer_by)}
        stage = Stage(rng, rate, self._still(0, Placing()), passer_by)
        for scene in self._scenes(rng, stage, thinking):
            if chance(rng, _KNOCKS):
                camcorder.knock()
            if chance(rng, _LIGHT_CHANGES):
                camcorder.change_light()
            for take in scene:
                image = camcorder.film(glare.over(take.image) if glare else take.image)
                yield replace(take, image=image, centres=transform(camcorder.move, take.centres))

    def _scenes(
        self, rng: Rng, stage: Stage, thinking: tuple[float, float]
    ) -> Iterator[Iterator[Take]]:
        beats, placing = self._script.beats, Placing()
        turned_at = rng.integers(1, len(beats)) if chance(rng, _TURNED_BOARD) else None
        hand = cache(self._hand)

        def reaching(seat: int) -> Callable[[int], Hand]:
            """The hand for one visit, by what it holds."""
            degrees = rng.normal(0, 12)
            return cache(lambda holding: hand(seat, holding).turned(degrees))

        def then_a_pause(takes: Iterator[Take]) -> Iterator[Take]:
            yield from takes
            yield from stage.pause(thinking)

        yield stage.pause(thinking)
        for index in range(1, len(beats)):
            player = self._script.toucher(index)
            holding = reaching(self._script.seat(index, player))
            empty = holding(EMPTY)
            if beats[index - 1].lifted or beats[index].lifted:
                yield self._swapping(rng, stage, index, placing, empty)
                yield stage.pause(_SWAPPING if beats[index].lifted else thinking)
                continue
            (brought, removed), stops = self._carried(index), []
            if self._spares and (piece := self._played(index)):
                fetched = self._camera.project(self._spares.homes[piece - 1])
                if self._hand_over != "unseen":
                    giver = reaching(self._script.seat(index, 3 - player))
                    gone = self._still(index - 1, placing, piece)
                    giving = [Stop(fetched, leaves=gone, goes_on_as=giver(piece))]
                    if self._hand_over == "set apart":
                        home, fetched = fetched, self._camera.project(self._spares.apart)
                        giving = [
                            Stop(home, goes_on_as=giver(piece)),
                            Stop(fetched, leaves=gone, goes_on_as=giver(EMPTY)),
                        ]
                    yield then_a_pause(stage.visit(giver(EMPTY), giving))
                if self._hand_over != "hand to hand":
                    stops = [Stop(fetched, goes_on_as=holding(piece))]
            first = empty if stops else holding(brought)
            placing = _bumped(rng, placing) if chance(rng, _BUMPS) else placing
            scene = self._still(index, placing)
            if chance(rng, _HOVERS):
                stops.append(Stop(rng.choice(scene.centres), rng.uniform(0.4, 1.6)))
            *passed, last = self._touched(index)
            if moved := self._moved(index):
                source, target = moved
                lifted = self._still(index - 1, placing, in_hand=source)
                carrying = holding(beats[index].board[target])
                stops.append(Stop(scene.centres[source], leaves=lifted, goes_on_as=carrying))
                passed, last = [], target
            stops += map(Stop, scene.centres[passed])
            # A Push sends its tile out at the bottom, not away in the hand.
            leaving = empty if self._upright and brought else holding(removed)
            stops.append(Stop(scene.centres[last], leaves=scene, goes_on_as=leaving))
            yield then_a_pause(stage.visit(first, stops))
            if index == turned_at:
                quarters = 0 if self._upright else pick(rng, [-1, 1, 2])
                placing = replace(placing, turn=placing.turn + 90 * quarters + rng.uniform(-12, 12))
                yield then_a_pause(stage.turn(empty, self._still(index, placing)))

    def _swapping(
        self, rng: Rng, stage: Stage, index: int, placing: Placing, empty: Hand
    ) -> Iterator[Take]:
        """A hand takes a channel out by its top, brings one back, or moves one over."""
        before, after = self._script.beats[index - 1 : index + 1]
        taken, brought = after.lifted - before.lifted, before.lifted - after.lifted
        (column,), scene = taken or brought, self._still(index, placing)
        seat = self._script.seat(index, self._script.toucher(index))
        carrying = self._carrying(seat, column, (before if taken else after).board)
        carrying = replace(carrying, towards_elbow=empty.towards_elbow)
        stops = [Stop(scene.centres[to], leaves=scene, goes_on_as=empty) for to in brought]
        if chance(rng, 2 * _HOVERS):
            over = rng.choice(scene.centres[: 2 * self._table.set.columns])
            stops.insert(0, Stop(over + rng.normal(0, 10, 2), rng.uniform(0.4, 1.6)))
        if taken:
            between = self._still(index - 1, placing, lifted=taken) if brought else scene
            stops.insert(0, Stop(scene.centres[column], leaves=between, goes_on_as=carrying))
        return stage.visit(empty if taken else carrying, stops)

    def _aimed(self, rng: Rng, viewpoint: tuple[float, float] | None = None) -> Camera:
        """Where there are spares, it is the one of a few tries that shows most of them."""
        fills = rng.uniform(0.45, 0.7, 6) if self._spares else [rng.uniform(0.6, 0.8)]
        tries = (self._table.camera(rng, self._size, f, viewpoint, rng.normal(0, 3)) for f in fills)
        spots = (
            np.vstack([self._spares.homes, self._spares.apart])
            if self._spares
            else np.zeros((0, 3))
        )

        def shown(camera: Camera) -> int:
            pixels = camera.project(spots)
            return int(((pixels > 0) & (pixels < self._size)).all(axis=1).sum())

        return max(tries, key=shown)

    def _still(
        self,
        beat: int,
        placing: Placing,
        taken: int = EMPTY,
        camera: Camera | None = None,
        lifted: frozenset[int] = frozenset(),
        in_hand: int | None = None,
    ) -> Take:
        """The channels `lifted` are out, besides the beat's own. So is the cell `in_hand`."""
        shown, table, camera = self._script.beats[beat], self._table, camera or self._camera
        board, beside = shown.board, []
        if isinstance(tray := table.set, SlottedTraySet):
            table = copy(table)
            table.furniture = tray.without(lifted | shown.lifted, table.furniture)
            board = tuple(
                held * (cell % tray.columns not in lifted) for cell, held in enumerate(board)
            )
            if shown.fallen:
                beside = [tray.fallen(np.random.default_rng([self._seed, 6, beat]), *shown.fallen)]
        if self._spares:
            beside = self._spares.solids(board, taken, set_apart=self._hand_over == "set apart")
            beside += self._mug if beat >= self._mug_from else []
        board = tuple(EMPTY if cell == in_hand else held for cell, held in enumerate(board))
        image, backdrop = studio.still_with_backdrop(table, board, camera, placing, beside)
        table, camera = studio.seen_from(self._table, camera, placing)
        centres = camera.project(table.on_table(cell_centres(table.set.rows, table.set.columns)))
        return Take(image, backdrop, beat, centres, taken)

    def _hand(self, seat: int, holding: int) -> Hand:
        table = self._table
        middle = np.array([table.set.columns - 1, table.set.rows - 1]) / 2
        rng = np.random.default_rng([self._seed, 4, seat])
        solids = table.hand(rng, middle, _LIFT + table.set.piece_height * 0.8, self._seats[seat])
        if holding != EMPTY:
            solids += table.held_piece(rng, middle, holding, _LIFT)
        return self._cut_out(solids, middle)

    def _carrying(self, seat: int, column: int, board: Board) -> Hand:
        """With a column's channel and tiles hanging from it."""
        table, top = self._table, np.array([column, 0])
        assert isinstance(table.set, SlottedTraySet)
        rng = np.random.default_rng([self._seed, 4, seat])
        solids = table.hand(rng, top, _LIFT + table.set.piece_height * 0.8, self._seats[seat])
        solids += table.set.carried(rng, column, board, np.array([0, 0, _LIFT]))
        return self._cut_out(solids, top)

    def _cut_out(self, solids: list[Solid], over: Array) -> Hand:
        table, camera = self._table, self._camera
        pixel = camera.project(table.on_table(over)) + np.array(camera.size) // 2
        return Hand.of(studio.cut_out(table, camera, solids), pixel)

    def _board(self, beat: int) -> Board:
        return self._script.beats[beat].board

    def _played(self, beat: int) -> int:
        """The content that a beat brings from the spares, if it is a move."""
        new = set(self._board(beat)) - set(self._board(beat - 1))
        return max(new) if self._script.beats[beat].role in ("move", "mistake") else EMPTY

    def _carried(self, beat: int) -> tuple[int, int]:
        """The content that the hand comes with, and the one that it leaves with."""
        before, after = (Counter(filter(None, self._board(at))) for at in (beat - 1, beat))
        return max(after - before, default=EMPTY), max(before - after, default=EMPTY)

    def _moved(self, beat: int) -> tuple[int, int] | None:
        """The cell that a piece is lifted from, and the one that it is put down on."""
        before, after = self._board(beat - 1), self._board(beat)
        emptied = {held: cell for cell, held in enumerate(before) if held and not after[cell]}
        for cell, held in enumerate(after):
            if held in emptied and not before[cell] and not self._upright:
                return emptied[held], cell
        return None

    def _touched(self, beat: int) -> list[int]:
        """The cells that a hand visits: at most two of those that change, an emptied one first."""
        before, after = self._board(beat - 1), self._board(beat)
        changed = [cell for cell, held in enumerate(before) if held != after[cell]]
        changed.sort(key=lambda cell: after[cell] != EMPTY)
        return changed if len(changed) <= 2 else [changed[0], changed[-1]]


def _is_ordinary(game_set: GameSet) -> bool:
    """Whether it is like a set from a shop, and not home-made or odd."""
    if isinstance(game_set, QuartoSet):
        return game_set.pieces.stock
    if isinstance(game_set, CounterSet):
        gaps = np.array(game_set.colours)[:, None] - np.array(game_set.squares)
        hidden = game_set.style == "chequered" and np.linalg.norm(gaps, axis=2).min() < _CAMOUFLAGE
        return not hidden and game_set.shape != "paper"
    return isinstance(game_set, SlottedTraySet)


def _bumped(rng: Rng, placing: Placing) -> Placing:
    across, along = rng.uniform(-0.4, 0.4, 2)
    return Placing(placing.turn + rng.uniform(-6, 6), (float(across), float(along)))
