"""Put a watched table before its players: in the terminal, in the page and aloud."""

import signal
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager

from foureyes import terminal
from foureyes.commands.replay import print_event
from foureyes.engine.wording import phrase
from foureyes.live.opponent import Opponent
from foureyes.live.preloading import Preloader
from foureyes.live.tutor import Tutor
from foureyes.live.watcher import Watcher
from foureyes.server.serving import Server
from foureyes.server.site import build_site


@contextmanager
def hosted(
    watcher: Watcher,
    server: Server,
    opponent: Opponent,
    *,
    browser: bool,
    as_json: bool,
    printed: str,
    voice: str = "all",
    tutor: Tutor | None = None,
) -> Iterator[None]:
    """Serve the page and print each event, until the block ends or Ctrl-C is pressed.

    `printed` is the terminal's language, and `voice` how much the page says at first.
    """
    watcher.on_event.append(
        lambda event: print_event(watcher.in_print(printed).event(event), as_json)
    )
    watcher.on_trouble.append(terminal.note)
    preloader = Preloader()
    if (browser or server.phone_url) and not watcher.table.settings.strict:
        watcher.on_event.append(preloader)
    server.serve(
        build_site(
            watcher,
            opponent,
            tutor=tutor,
            voice=voice if browser else "off",
            phone_url=server.phone_url,
        )
    )
    invite(server, browser=browser)
    terminal.note(phrase("For a second screen: {url}", url=server.viewer_url("screen")))
    terminal.note(phrase("For a stream's overlay: {url}", url=server.viewer_url("overlay")))
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with closing(watcher), closing(preloader):
            yield
    except KeyboardInterrupt:
        if record := watcher.close_session():
            terminal.note("")
            terminal.note(phrase("The game is in {path}.", path=str(record)))
            terminal.note(
                phrase(
                    "`foureyes watch --resume` goes on with the last game, or with one you name."
                )
            )
    finally:
        signal.signal(signal.SIGTERM, before)


def invite(server: Server, *, browser: bool) -> None:
    """Print the page's links, and with `browser` open it."""
    if server.phone_url:
        _invite_phone(server.phone_url, server.other_phone_urls)
    terminal.note(phrase("The page is at {url} (Ctrl-C stops).", url=server.url))
    if browser:
        # Some browsers do not return until they are closed.
        link = server.single_use_url()
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()


def _invite_phone(url: str, others: list[str]) -> None:
    from foureyes.server.phone import network_addresses, qr_text

    # Black on white whatever the terminal's colours, since not every phone reads a negative.
    ink, plain = ("\x1b[30;107m", "\x1b[0m") if sys.stderr.isatty() else ("", "")
    for line in qr_text(url):
        print(f"{ink}{line}{plain}", file=sys.stderr)
    terminal.note(phrase("On a phone on the same network, scan the code or open {url}", url=url))
    for other in others:
        terminal.note(phrase("If it cannot reach that, try {url}", url=other))
    terminal.note(
        phrase("It will warn of the certificate, which this computer made itself: go on.")
    )
    if not network_addresses():
        terminal.note(phrase("This computer is on no network, so no phone can reach it yet."))
