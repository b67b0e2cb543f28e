"""`POST /api/inputs`: the one route by which pages and programs tell the table something."""

import json
from typing import get_args

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from foureyes.engine.errors import InputError
from foureyes.engine.wording import listed
from foureyes.live.watcher import Watcher
from foureyes.referee.inputs import PersonInput
from foureyes.server.requests import MAX_MESSAGE_BYTES, Message, body, json_response
from foureyes.server.streaming import event_json

INPUTS = {str(kind.__struct_config__.tag): kind for kind in get_args(PersonInput)}
"""By the value of `do`."""


def routes(watcher: Watcher) -> list[Route]:
    def apply(data: bytes) -> Response:
        events = watcher.apply(parse_input(data))
        return json_response({"events": [event_json(watcher, event) for event in events]})

    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(apply, await body(request, MAX_MESSAGE_BYTES))

    return [Route("/api/inputs", endpoint, methods=["POST"])]


def parse_input(data: bytes) -> PersonInput:
    """Raises `InputError`, which names the field at fault."""
    name = Message(data).get("do", str)
    if name not in INPUTS:
        given = "" if name is None else f", not {json.dumps(name[:40])}"
        raise InputError(f'"do" must be {listed(INPUTS, "or")}{given}')
    try:
        parsed: PersonInput = msgspec.json.decode(data, type=INPUTS[name])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        fields = listed(INPUTS[name].__struct_fields__) or "no field"
        raise InputError(f"{name} takes {fields}: {error}") from error
    return parsed
