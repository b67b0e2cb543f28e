"""The routes by which the page teaches a set, and chooses among those that are taught."""

from typing import Any

from starlette.routing import Route

from foureyes.live.tutor import Tutor
from foureyes.live.watcher import Watcher
from foureyes.profiles import store
from foureyes.server.requests import Message, command


def routes(watcher: Watcher, tutor: Tutor) -> list[Route]:
    def begin(message: Message) -> None:
        tutor.begin(
            message.need("name", str),
            message.need("game", str),
            tray=message.get("tray", str) or None,
            tiles=message.get("tiles", str) or None,
        )

    def rename(message: Message) -> None:
        tutor.rename(message.need("ours", str), message.need("theirs", str))

    def put(message: Message) -> None:
        tutor.put(message.need("cell", str), message.need("piece", str))

    def correction(message: Message) -> dict[str, Any]:
        return {
            "message": watcher.wording.theirs(tutor.learn_correction(message.need("cell", str)))
        }

    return [
        command("/profiles", lambda _: {"names": store.names(), "usual": store.USUAL_NAME}),
        command("/profile", lambda message: tutor.use(message.get("name", str) or None)),
        command("/teach/begin", begin),
        command("/teach/rename", rename),
        command("/teach/put", put),
        command("/teach/photo", lambda _: tutor.take_photo()),
        command("/teach/more", lambda _: tutor.one_more()),
        command("/teach/save", lambda _: tutor.save()),
        command("/teach/cancel", lambda _: tutor.cancel()),
        command("/teach/correction", correction),
    ]
