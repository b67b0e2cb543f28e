"""The bundled games: rendered pictures, with a narration and the players' calls."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from foureyes.engine.errors import InputError
from foureyes.engine.wording import joined, phrase, who
from foureyes.games.registry import GAMES
from foureyes.live.feeds import Playback
from foureyes.live.watcher import Watcher
from foureyes.recordings.library import Library
from foureyes.referee.inputs import Call
from foureyes.referee.protocol import Settings
from foureyes.refereeing.session import Session
from foureyes.vision.sources.frames import Frame


@dataclass(frozen=True)
class Demo:
    folder: Path
    title: str
    settings: Settings
    calls: Mapping[int, int]
    """The player who calls just after a picture, by the picture's number."""
    captions: Mapping[int, str]

    @classmethod
    def of(cls, game: str) -> "Demo":
        name = GAMES.named(game).grid.game
        folder = GAMES.folder(name) / "demo"
        if not folder.is_dir():
            raise InputError(f"this install has no demo of {name}")
        script = json.loads((folder / "demo.json").read_text(encoding="utf-8"))
        return cls(
            folder,
            script["title"],
            Settings(
                name,
                script.get("rules"),
                script.get("strict", False),
                names=tuple(script.get("names", ())),
            ),
            {call["frame"]: call["player"] for call in script.get("calls", ())},
            {int(frame): text for frame, text in script.get("captions", {}).items()},
        )

    def watcher(self, pause: float, library: Library | None = None) -> Watcher:
        """Shows the referee a picture every `pause` seconds. Only a `library` keeps the game."""
        feed = Playback(self.folder, "the demo", pause=pause)
        watcher = Watcher(Session(self.settings, library=library), feed)

        call = GAMES.named(str(self.settings.game)).call

        def narrate(frame: Frame) -> None:
            if watcher.feed is not feed:
                return
            if caption := self.captions.get(frame.index):
                watcher.remark("caption", joined(["(", phrase(caption), ")"], ""))
            if player := self.calls.get(frame.index):
                watcher.remark(
                    "caption", phrase('({player} calls "{call}")', player=who(player), call=call)
                )
                watcher.apply(Call(player))

        watcher.on_frame.append(narrate)
        return watcher
