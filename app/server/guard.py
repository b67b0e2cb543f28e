"""Keep other web sites, and other people on the network, away from the camera."""

from collections.abc import Callable, Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from foureyes.server.pairing import Pairing

LOOPBACK_NAMES = ("127.0.0.1", "localhost")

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
    """Lets a request through only if it comes from our own page.

    Host must be one of ours, which defeats DNS rebinding. Origin, where the browser sends one,
    must be that host. With a pairing, the first request shows its token, and the rest its cookie.
    """

    def __init__(
        self,
        app: ASGIApp,
        hosts: Collection[str],
        pairing: Pairing | None,
        on_admitted: Callable[[tuple[str, int]], None],
    ) -> None:
        self._app, self._hosts, self._pairing, self._on_admitted = app, hosts, pairing, on_admitted

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, cookie = Request(scope), None
        refusal = self._foreign(request)
        if (pairing := self._pairing) and not refusal:
            if pairing.invites(request.query_params.get("token", "")):
                cookie = pairing.cookie()
            elif not pairing.knows(request.cookies.get(pairing.cookie_name, "")):
                refusal = "Open this page by the QR code that foureyes shows."
        if not refusal:
            self._on_admitted(scope["client"])

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if cookie:
                    headers.append("Set-Cookie", cookie)
            await send(message)

        app = PlainTextResponse(refusal, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _foreign(self, request: Request) -> str | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        if host.rsplit(":", 1)[0] not in self._hosts:
            return "This page is not served under that host name."
        own = f"{request.scope['scheme']}://{host}"
        elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        link = (
            request.scope["path"] in ("/", "/screen")
            and headers.get("sec-fetch-dest") == "document"
        )
        if headers.get("origin", own) != own or (elsewhere and not link):
            return "Other web sites may not use this page."
        if request.method == "POST" and headers.get("referer") == f"{own}/screen":
            return "This screen only shows the game."
        return None
