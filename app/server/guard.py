"""Keep other web sites, other programs and other people on the network away from the table."""

import re
from collections.abc import Callable, Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from foureyes.engine.wording import marked
from foureyes.languages import ENGLISH, codes, language
from foureyes.server.access import Access, Role

LOOPBACK_NAMES = ("127.0.0.1", "localhost")

_PAGES = ("/", "/screen", "/overlay")
# All that the read-only token may GET. A new route is closed to it until it is listed here.
_FOR_VIEWERS = re.compile(
    r"/(screen|overlay|api/state|api/events|picture|past/[\w-]+/\d+\.jpg|messages|languages"
    r"|page/[\w.-]+|games|games/[\w-]+/panel\.(js|css))"
)
_NO_TOKEN = marked(
    "This needs a token. Open the link that foureyes printed when it started, or scan its QR code."
    " A script sends the header Authorization: Bearer TOKEN."
)
_READ_ONLY = marked("This token is read-only: it only shows the game in play.")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'"
    ),
    # For browsers too old to send Sec-Fetch-Site: another site may not even embed the picture.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Lets a request through only with a token or its cookie, and never from another web site.

    Host must be one of ours, which defeats DNS rebinding. Origin, where the browser sends one,
    must be that host. The routes find the port's `Access` in the scope, as "access".
    """

    def __init__(
        self,
        app: ASGIApp,
        hosts: Collection[str],
        access: Access,
        on_admitted: Callable[[tuple[str, int]], None],
    ) -> None:
        self._app, self._hosts, self._access, self._on_admitted = app, hosts, access, on_admitted

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, cookie = Request(scope), None
        if not (refusal := self._foreign(request)):
            role, cookie = self._identify(request)
            refusal = _not_permitted(role, request)
        if not refusal:
            self._on_admitted(scope["client"])

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if cookie:
                    headers.append("Set-Cookie", cookie)
            await send(message)

        app = _refuse(request, refusal) if refusal else self._app
        await app({**scope, "access": self._access}, receive, send_with_headers)

    def _identify(self, request: Request) -> tuple[Role | None, str | None]:
        """The sender's role, and the cookie that a token in the link has earned."""
        access = self._access
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return access.role_of_token(token.strip()), None
        if role := access.role_of_token(request.query_params.get("token", "")):
            return role, access.cookie(role, secure=request.scope["scheme"] == "https")
        # The link's token may be that of an earlier run.
        return access.role_of_cookies(request.cookies), None

    def _foreign(self, request: Request) -> str | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        if host.rsplit(":", 1)[0] not in self._hosts:
            return "This page is not served under that host name."
        own = f"{request.scope['scheme']}://{host}"
        elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        link = request.scope["path"] in _PAGES and headers.get("sec-fetch-dest") == "document"
        if headers.get("origin", own) != own or (elsewhere and not link):
            return "Other web sites may not use this page."
        return None


def _not_permitted(role: Role | None, request: Request) -> str | None:
    if role is Role.VIEWER:
        looks = request.method in ("GET", "HEAD") and _FOR_VIEWERS.fullmatch(request.scope["path"])
        return None if looks else _READ_ONLY
    return None if role else _NO_TOKEN


def _refuse(request: Request, reason: str) -> Response:
    """In the browser's language, since a stranger is not told the table's."""
    asked = request.headers.get("accept-language", "")[:2].lower()
    reason = language(asked if asked in codes() else ENGLISH).messages.get(reason, reason)
    if request.scope["path"] in _PAGES:
        return PlainTextResponse(reason, 403)
    return JSONResponse({"error": reason}, 403)
