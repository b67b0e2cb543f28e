"""An evening of random occurrences at one table, and the claim that all accounts of it agree."""

import errno
from contextlib import suppress
from unittest.mock import patch

from foureyes.api.replaying import Replay
from foureyes.engine.errors import InputError
from foureyes.games.registry import GAMES
from foureyes.recordings import expected
from foureyes.recordings.library import Library
from foureyes.recordings.log_file import LogFile
from foureyes.recordings.reading import read_record
from foureyes.recordings.report import Report
from foureyes.referee import game_text, inputs
from foureyes.referee.protocol import Settings
from foureyes.refereeing.session import Session
from tests.referee.sight import photo_of

DEEDS = (
    *["move"] * 8,
    *["moves", "doubtful_move", "clear"] * 2,
    *("meddle", "put_back", "tap", "answer", "call", "press", "undo", "accept", "rename"),
    *("new_game", "wait", "kill", "stop", "fill_the_disk", "amend"),
)
NAMES = ("Ann", "Bob", "Zoë", "", "Player 1", "=1")


def account(game):
    """Its moves, players, result and doubts."""
    moves = [(a.player, a.cells, a.piece, a.guessed, a.unsure) for a in game.moves]
    return moves, game.board, game.names, game.result, game.winner, game.guessed


class RandomEvening:
    """Each occurrence is a method that takes two small numbers."""

    def __init__(self, folder, settings, video):
        self.folder, self.video, self.rules = folder, video, GAMES.named(settings.game)
        self.library, self.grid = Library(folder / "records"), self.rules.grid
        self.session = Session(settings, library=self.library, recording=folder / "recording")
        self.ended = {}
        """By its log's key: each game as it was announced at its end."""
        self.frame, self.disk = 0, None
        self.clear(0, 0)

    def play(self, occurrences):
        try:
            for occurrence, a, b in occurrences:
                getattr(self, occurrence)(a, b)
        finally:
            self._make_room()

    def apply(self, given):
        file = self.session._stores.file
        with suppress(InputError):
            for said in self.session.apply(given):
                if said.name == "ended" and said.game:
                    self.ended[file.log.head.key] = said.game
                    file = self.session._stores.file

    def show(self, **how):
        self.frame += 1
        seen = photo_of(self.grid, self.board, **how)
        self.apply(inputs.See(seen, self.frame, self.frame * 2.0 if self.video else None))

    def move(self, a, b, *, shown=True):
        before = self.position.board
        # A gift or a pass changes no cell.
        for _ in range(3):
            if self.position.board != before or self.position.outcome():
                break
            legal = self.position.legal_moves()
            self.position = self.position.play(legal[a % len(legal)])
        self.board = list(self.position.board)
        if shown:
            self.show()
        return [cell for cell, held in enumerate(self.board) if held and held != before[cell]]

    def moves(self, a, b):
        for number in range(3 + b % 3):
            self.move(a * (number % 2), b)

    def doubtful_move(self, a, b):
        cells, contents = self.move(a, b, shown=False), len(self.grid.contents)
        chances = {c: ({b % contents: 0.45} | {self.board[c]: 0.55}, 1) for c in cells[:1]}
        self.show(cells=chances)

    def meddle(self, a, b):
        self.board[self._cell(a)] = b % len(self.grid.contents)
        self.show()

    def put_back(self, *_):
        self.board = list(self.position.board)
        self.show()

    def clear(self, *_):
        settings = self.session.table.settings
        self.position = self.rules.start(settings.rules, settings.players)
        self.put_back()
        self.show()

    def tap(self, a, b):
        self.apply(self._correction(a, b))

    def answer(self, a, _):
        if question := (game := self.session.table.game) and game.question:
            self.apply(inputs.Answer(question.id, question.options[a % len(question.options)].id))

    def call(self, a, _):
        self.apply(inputs.Call((None, 1, 2)[a % 3]))

    def press(self, a, _):
        if controls := self.session.state()["controls"]:
            control = controls[a % len(controls)]
            self.apply(inputs.Press(control["action"], control["player"]))

    def undo(self, *_):
        self.apply(inputs.Undo())

    def accept(self, *_):
        self.apply(inputs.Accept())

    def rename(self, a, b):
        self.apply(inputs.Rename((NAMES[a % 6], NAMES[b % 6])) if a < 6 else inputs.Starter(2))

    def new_game(self, *_):
        self.apply(inputs.NewGame())

    def wait(self, a, _):
        self.frame += 1 + 4 * a
        self.apply(inputs.Tick(self.frame, self.frame * 2.0 if self.video else None, moving=False))

    def fill_the_disk(self, *_):
        """Or make room on it again."""
        if not self._make_room():
            full = OSError(errno.ENOSPC, "No space left on device")
            self.disk = patch.object(LogFile, "save", side_effect=full)
            self.disk.start()

    def kill(self, *_):
        """What a full disk has refused is lost with the program, so then it is Ctrl-C."""
        session = self.session
        if self._make_room() or any(keeper.trouble for keeper in session._keepers):
            session.close()
        for held in filter(None, (session._stores.file, session._records._claim)):
            held.close()
        before, path = session.table.game, session.path
        self._resume(path)
        assert self.session.table.game == before

    def stop(self, *_):
        """The source ends, and the game is resumed."""
        if not (before := self.session.table.game):
            self.kill()
            return
        self._make_room()
        self.apply(inputs.Finish())
        self.session.close()
        self._resume(self.session._stores.file.path)
        del self.ended[self.session._stores.file.log.head.key]
        if self.session.table.game != before:
            # It could only be restored from its ending, which has the benefit of hindsight.
            assert not self.session.table.game.end

    def amend(self, a, b):
        if self.disk or self.session._stores.trouble:
            return
        stored = [each for each in self.library.games() if each.game.end]
        if not stored:
            return
        chosen = stored[a % len(stored)]
        given = [self._correction(a, b), inputs.NamePlayers(("Cy", "Di")), inputs.Credit(1 + a % 2)]
        if question := chosen.game.question:
            given.append(inputs.Answer(question.id, question.options[0].id))
        with suppress(InputError):
            self.session.amend(chosen.id, given[b % len(given)])
        self.ended[self._key(chosen.path)] = self.library.get(chosen.id).game

    def check(self):
        """Returns how many games there were with moves."""
        session, library = self.session, self.library
        session.close()
        live = dict(self.ended)
        if session.table.game:
            live[session._stores.file.log.head.key] = session.table.game
        rows = library.rows(on_damage=_raise)
        assert len(rows) == sum(bool(game.moves) for game in live.values())
        for row in rows:
            stored = library.get(row["id"])
            game = live[self._key(stored.path)]
            assert stored.game == game
            self._check_row(row, game)
            self._check_replays(stored.path, game)
            self._check_export(game)
        told = expected.facts(
            said.to_json() for said in Replay(self.folder / "recording", Settings())
        )
        wanted = expected.read_expected(self.folder / "recording")
        assert not expected.difference(wanted, told)
        self._check_score(live.values())
        return len(rows)

    def _check_row(self, row, game):
        names = [name or f"Player {number}" for number, name in enumerate(game.names, 1)]
        listed = [row[key] for key in ("moves", "result", "winner", "guessed")]
        assert [*map(str, row["players"])] == names
        assert listed == [len(game.moves), game.result, game.winner, game.guessed]

    def _check_replays(self, path, game):
        report = self.folder / "report.zip"
        report.write_bytes(Report.of(self.library, path).zipped())
        with self.library.opened(report) as (reported,):
            assert reported.game == game
        last = [*Replay(path, Settings())][-1].fields
        assert (last["board"], last["winner"]) == (game.board, game.winner)
        assert last.get("guessed", False) == game.guessed

    def _check_export(self, game):
        text = game_text.written(GAMES, game)
        (again,) = game_text.read(GAMES, [*enumerate(text.splitlines(), 1)], Settings())
        assert account(again.game) == account(game), text

    def _check_score(self, games):
        evening = self.session.table.evening
        ended = [game for game in games if game.end and game.moves]
        assert sum(evening.wins.values()) == sum(game.result == "won" for game in ended)
        assert evening.draws == sum(game.result == "drawn" for game in ended)

    def _resume(self, path):
        self.session = Session(library=self.library, recording=self.folder / "recording")
        self.session.resume(path)

    def _make_room(self):
        disk, self.disk = self.disk, None
        if disk:
            disk.stop()
        return bool(disk)

    def _cell(self, a):
        """Mostly one that holds a piece."""
        filled = [cell for cell, held in enumerate(self.board) if held]
        return filled[a % len(filled)] if filled and a < 6 else a * 5 % self.grid.size

    def _correction(self, a, b):
        piece = self.grid.contents[b % len(self.grid.contents)]
        return inputs.Correct(self.grid.cell_name(self._cell(a)), piece)

    def _key(self, path):
        return read_record(path).log.head.key


def _raise(error):
    raise error
