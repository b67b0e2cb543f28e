"""Who may use a port: whoever shows one of its tokens, or a cookie that a token has earned."""

import hmac
import os
import re
import secrets
import time
from enum import Enum
from pathlib import Path
from typing import Self

from filelock import FileLock

from foureyes.data_folder import data_folder
from foureyes.engine.errors import InputError
from foureyes.engine.wording import phrase

# An evening of play, with its restarts. A guest's phone should not see the camera next week.
PHONE_SECONDS = 24 * 3600
# As in Jupyter.
LOCAL_SECONDS = 30 * 24 * 3600
_KEY_BYTES = 32


class Role(Enum):
    PLAYER = "player"
    """May do everything."""
    VIEWER = "viewer"
    """May follow the game in play, and nothing else."""


class Access:
    """The tokens and cookies of one port. `key` outlasts a run, so that cookies do too."""

    def __init__(self, key: bytes, port: int, token: str, viewer_token: str, seconds: int) -> None:
        self.tokens = {Role.PLAYER: token, Role.VIEWER: viewer_token}
        self._key, self._port, self._seconds = key, port, seconds
        self._tickets: set[str] = set()

    @classmethod
    def local(cls, port: int, token: str) -> Self:
        """Its read-only token is the same in every run, as streaming programs store the link."""
        key = _kept_key()
        return cls(key, port, token, _derived(key, f"viewer {port}"), LOCAL_SECONDS)

    @classmethod
    def for_phones(cls, key: bytes, port: int, token: str) -> Self:
        return cls(key, port, token, _derived(key, f"viewer {token}"), PHONE_SECONDS)

    def ticket(self) -> str:
        """A player's token that works once. Any user can read a browser's command line."""
        self._tickets.add(ticket := secrets.token_urlsafe(16))
        return ticket

    def role_of_token(self, shown: str) -> Role | None:
        if ticket := next((one for one in tuple(self._tickets) if _same(shown, one)), None):
            self._tickets.discard(ticket)
            return Role.PLAYER
        return next((role for role, token in self.tokens.items() if _same(shown, token)), None)

    def role_of_cookies(self, cookies: dict[str, str]) -> Role | None:
        for role in Role:
            cookie = cookies.get(self._cookie_name(role), "")
            until = cookie.partition(".")[0]
            if _same(cookie, self._signed(role, until)) and time.time() < int(until):
                return role
        return None

    def cookie(self, role: Role, *, secure: bool) -> str:
        """The value of a Set-Cookie header."""
        value = self._signed(role, str(int(time.time()) + self._seconds))
        flags = f"Max-Age={self._seconds}; Path=/; HttpOnly; SameSite=Lax" + "; Secure" * secure
        return f"{self._cookie_name(role)}={value}; {flags}"

    def _cookie_name(self, role: Role) -> str:
        # Cookies ignore ports, and a club runs one table on each.
        return f"foureyes-{self._port}-{role.value}"

    def _signed(self, role: Role, until: str) -> str:
        return f"{until}.{_derived(self._key, f'{self._cookie_name(role)} {until}')}"


def run_token() -> str:
    """What FOUREYES_TOKEN says, or a random one."""
    token = os.environ.get("FOUREYES_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise InputError(phrase("FOUREYES_TOKEN may hold only ASCII letters, digits and signs"))
    return token or secrets.token_urlsafe(16)


def key_file() -> Path:
    return data_folder() / "page.key"


def _kept_key() -> bytes:
    path, key = key_file(), secrets.token_bytes(_KEY_BYTES)
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        # Tables that start together must end up with the same one.
        with FileLock(path.with_name(".page.lock")):
            path.touch(0o600)
            if len(kept := path.read_bytes()) == _KEY_BYTES:
                return kept
            path.write_bytes(key)
    except OSError:
        pass  # The game can be played all the same. Its pages will need the next run's link.
    return key


def _derived(key: bytes, claim: str) -> str:
    return hmac.digest(key, claim.encode(errors="replace"), "sha256")[:16].hex()


def _same(shown: str, wanted: str) -> bool:
    return hmac.compare_digest(shown.encode(errors="replace"), wanted.encode(errors="replace"))
