"""Read what the page sends, within limits, and turn mistakes into short answers."""

import json
from collections.abc import AsyncIterator, Callable, Mapping
from typing import Any, TypeVar

import cv2
import numpy as np
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.engine.errors import InputError
from foureyes.engine.wording import in_english
from foureyes.vision.sources.frames import Image
from foureyes.vision.sources.pictures import encode_jpeg

T = TypeVar("T")

MAX_MESSAGE_BYTES = 2**16
# A picture is for people, who need less than the reader does.
_PICTURE_SIDE = 960
_PICTURE_QUALITY = 75
_KINDS = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class Message:
    """A JSON object from the page."""

    def __init__(self, data: bytes) -> None:
        try:
            self._fields = json.loads(data or b"{}")
        except (ValueError, RecursionError) as error:
            raise InputError("the message is not JSON") from error
        if not isinstance(self._fields, dict):
            raise InputError("the message is not a JSON object")

    def get(self, name: str, kind: type[T]) -> T | None:
        value = self._fields.get(name)
        if value is not None and type(value) is not kind:
            raise InputError(f"{name} must be {_KINDS[kind]}")
        return value

    def need(self, name: str, kind: type[T]) -> T:
        if (value := self.get(name, kind)) is None:
            raise InputError(f"the message has no {name}")
        return value


def command(path: str, handler: Callable[[Message], Mapping[str, Any] | None]) -> Route:
    """A POST of a JSON object. The handler may block: it runs in a thread."""

    async def endpoint(request: Request) -> Response:
        message = Message(await body(request, MAX_MESSAGE_BYTES))
        answer = await run_in_threadpool(handler, message)
        return json_response(answer or {})

    return Route(path, endpoint, methods=["POST"])


def json_response(fields: Mapping[str, Any], status: int = 200) -> Response:
    # Escaped to ASCII, since a file's name need not be valid Unicode.
    return Response(json.dumps(fields, default=in_english), status, media_type="application/json")


def picture_response(image: Image) -> Response:
    if (shrink := _PICTURE_SIDE / max(image.shape[:2])) < 1:
        method = cv2.INTER_LINEAR if shrink > 0.5 else cv2.INTER_AREA
        image = np.asarray(cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=method))
    return Response(encode_jpeg(image, _PICTURE_QUALITY), media_type="image/jpeg")


async def body(request: Request, limit: int) -> bytes:
    return b"".join([chunk async for chunk in chunks(request, limit)])


async def chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body. One that is declared or found to be over `limit` bytes is refused at once."""
    size = f"{limit // 2**20} MB" if limit >= 2**20 else f"{limit // 2**10} kB"
    too_big = HTTPException(413, f"that is over the limit of {size}")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_big
    received = 0
    async for chunk in request.stream():
        received += len(chunk)
        if received > limit:
            raise too_big
        yield chunk


async def explain(reworded: Callable[[str], str], request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return json_response({"error": reworded(error.detail)}, error.status_code)
    cause = error.args[0] if isinstance(error, InputError) and error.args else str(error)
    return json_response({"error": reworded(cause)}, 400)
