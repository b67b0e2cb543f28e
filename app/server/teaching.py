"""The routes by which the page teaches a set, and chooses among those that are taught."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.live.tutor import Tutor
from foureyes.live.watcher import Watcher
from foureyes.profiles import store
from foureyes.server.requests import Message, command, picture_response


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

    def effect(message: Message) -> dict[str, bool]:
        return {"ends_game": tutor.ends_game(message.get("name", str) or None)}

    def photo(request: Request) -> Response:
        return picture_response(tutor.photo(request.path_params["number"]))

    return [
        command("/profiles", lambda _: {"names": store.names(), "usual": store.USUAL_NAME}),
        command("/profile", lambda message: tutor.use(message.get("name", str) or None)),
        command("/profile/effect", effect),
        command("/teach/begin", begin),
        command("/teach/rename", rename),
        command("/teach/put", put),
        command("/teach/photo", lambda message: tutor.take_photo(message.need("photo", int))),
        command("/teach/retake", lambda message: tutor.retake(message.get("photo", int))),
        Route("/teach/{number:int}.jpg", photo),
        command("/teach/more", lambda _: tutor.one_more()),
        command("/teach/save", lambda _: tutor.save()),
        command("/teach/cancel", lambda _: tutor.cancel()),
        command("/teach/correction", correction),
    ]
