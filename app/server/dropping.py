"""The routes for files dropped on the page. A drop is one video, or the photos of a game."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.engine.errors import InputError
from foureyes.engine.wording import Text, phrase, plural
from foureyes.live.dropped import DroppedFiles
from foureyes.live.feeds import without_folder
from foureyes.live.importing import Importer, Job
from foureyes.live.watcher import Watcher
from foureyes.profiles.wording import Wording
from foureyes.server.requests import Message, chunks, command, json_response
from foureyes.server.uploads import Upload, room_for_uploads, sweep_uploads
from foureyes.vision.sources.files import open_source
from foureyes.vision.sources.pictures import SUFFIXES

MOST_FILES = 2000
# A page that is closed between two files cannot say so.
_ABANDONED_SECONDS = 3600


@dataclass
class _Drop:
    bytes_left: int
    upload: Upload = field(default_factory=Upload)
    files: list[Path] = field(default_factory=list)
    touched: float = field(default_factory=time.monotonic)

    def source(self) -> tuple[Path, Text]:
        """What to open, and what to call it."""
        if len(self.files) == 1:
            return self.files[0], self.files[0].name
        if not (count := sum(path.suffix.lower() in SUFFIXES for path in self.files)):
            raise InputError(phrase("none of those files is a photo"))
        return self.upload.folder, plural("{count} photo", "{count} photos", count)


def routes(
    importer: Importer | None, watcher: Watcher | None, wording: Callable[[], Wording]
) -> list[Route]:
    """Videos go to the `importer` and photos to the `watcher`. One alone gets both."""
    sweep_uploads()
    drops: dict[str, _Drop] = {}
    dropped = watcher and DroppedFiles(watcher)

    def named(key: str) -> _Drop:
        if drop := drops.get(key):
            return drop
        raise InputError(phrase("those files are gone: drop them again"))

    def discard(key: str) -> None:
        if drop := drops.pop(key, None):
            drop.upload.discard()

    def begin(message: Message) -> dict[str, str]:
        """A browser shows no answer that comes while it is sending, so limits are checked first."""
        for key, drop in [*drops.items()]:
            if time.monotonic() - drop.touched > _ABANDONED_SECONDS:
                discard(key)
        if watcher and not watcher.refereeing and message.need("files", int) > 1:
            raise InputError(phrase("while a set is being taught, drop one photo at a time"))
        if message.need("files", int) > MOST_FILES:
            raise InputError(phrase("at most {most} files can be dropped at once", most=MOST_FILES))
        if (size := message.need("bytes", int)) > (room := room_for_uploads()):
            cause = phrase("this computer has room for only {size} MB of files", size=room >> 20)
            raise InputError(cause)
        drops[key := secrets.token_hex(8)] = _Drop(size)
        return {"drop": key}

    async def upload(request: Request) -> Response:
        drop = named(key := request.query_params.get("drop", ""))
        try:
            path = drop.upload.path_for(request.query_params.get("name", ""))
            with path.open("xb") as file:
                async for chunk in chunks(request, drop.bytes_left):
                    await run_in_threadpool(file.write, chunk)
                    drop.bytes_left, drop.touched = drop.bytes_left - len(chunk), time.monotonic()
        except BaseException as error:
            discard(key)
            if isinstance(error, OSError):
                cause = phrase("the files cannot be stored: {cause}", cause=str(error.strerror))
                raise InputError(cause) from error
            raise
        drop.files.append(path)
        return json_response({})

    def finish(message: Message) -> dict[str, bool]:
        """`same` says whether they go on with the game in play. With `play`, a video is shown."""
        drop = named(key := message.need("drop", str))
        same, playing = message.get("same", bool), message.get("play", bool)
        try:
            taken = hand_over(drop, same=same, playing=bool(playing or same))
        except InputError as error:
            discard(key)
            raise InputError(without_folder(error, drop.upload.folder)) from error
        if taken:
            drops.pop(key, None)
        return {"taken": taken}

    def hand_over(drop: _Drop, *, same: bool | None, playing: bool) -> bool:
        path, name = drop.source()
        if dropped and (playing or not importer or open_source(path).photos):
            return dropped.play(path, name, drop.upload.discard, same=same)
        assert importer
        job = Job(path, name, drop.upload.discard)
        importer.add(dropped.as_at_the_table(job) if dropped else job)
        return True

    def imports(_: Request) -> Response:
        state: dict[str, Any] = importer.state() if importer else {"running": None, "finished": []}
        return json_response(wording().fields(state))

    return [
        command("/drop/begin", begin),
        Route("/drop/file", upload, methods=["POST"]),
        command("/drop/finish", finish),
        command("/drop/discard", lambda message: discard(message.need("drop", str))),
        Route("/imports", imports),
        command("/imports/cancel", lambda _: importer.cancel() if importer else None),
        command("/imports/dismiss", lambda _: importer.dismiss() if importer else None),
    ]
