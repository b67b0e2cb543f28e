import re
import socket
import ssl
import stat
import sys
import time
from contextlib import ExitStack
from http.cookies import SimpleCookie
from types import SimpleNamespace

import cv2
import httpx
import ifaddr
import numpy as np
import pytest

from foureyes.engine.errors import InputError
from foureyes.referee.protocol import Settings
from foureyes.server import access
from foureyes.server.access import Access, Role
from foureyes.server.listener import Listener
from foureyes.server.phone import certificate, network_addresses, qr_text
from foureyes.server.site import build_site
from tests.app.conftest import Live

# The foreign names below are only written in headers. Every request goes to the test's own server.


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "127.0.0.1.elsewhere.example:80"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_another_site_can_neither_see_nor_touch(live, headers):
    client = live().client()
    answers = [client.get(path, headers=headers) for path in ("/", "/api/state", "/picture")]
    answers.append(client.post("/api/inputs", json={"do": "undo"}, headers=headers))
    assert {answer.status_code for answer in answers} == {403}


def every_route(table):
    """As (method, path), with any value for each part of a path that varies."""
    for route in build_site(table.watcher, table.opponent).routes:
        path = re.sub(r"\{game\}", "quarto", route.path)
        path = re.sub(r"\{.*?\}", "1", path)
        yield from (
            [("GET", f"{path}/main.js")] if path == "/page" else [("GET", path), ("POST", path)]
        )


def status(client, method, path):
    with client.stream(method, path) as answer:
        return answer.status_code


def test_no_route_answers_without_the_token(live):
    table = live()
    wrong, bare = table.client("wrong"), table.client()
    del bare.headers["Authorization"]
    assert {status(one, *route) for one in (wrong, bare) for route in every_route(table)} == {403}
    assert "Authorization: Bearer" in bare.get("/api/state?token=é").json()["error"]
    assert "Ouvrez le lien" in bare.get("/", headers={"Accept-Language": "fr-CA,fr"}).text


def test_the_read_only_token_follows_the_game_and_nothing_else(live):
    table = live()
    token = httpx.URL(table.server.viewer_url("screen")).params["token"]
    assert table.client().get("/viewer-token").json() == {"token": token}
    by_cookie = table.client()
    del by_cookie.headers["Authorization"]
    assert by_cookie.get(table.server.viewer_url("overlay")).status_code == 200
    for viewer in (table.client(token), by_cookie):
        allowed = [route for route in every_route(table) if status(viewer, *route) != 403]
        assert {method for method, _ in allowed} == {"GET"}
        assert {path for _, path in allowed if not path.startswith(("/games", "/page/"))} == {
            *("/screen", "/overlay", "/messages", "/languages"),
            *("/api/state", "/api/events", "/picture", "/past/quarto/1.jpg"),
        }
        assert table.server.token not in viewer.get("/api/state").text


def test_the_token_is_random_unless_the_environment_sets_it(live, monkeypatch):
    assert live().server.token != live().server.token
    monkeypatch.setenv("FOUREYES_TOKEN", "a&b+c")
    table = live()
    assert table.client("a&b+c").get("/api/state").status_code == 200
    assert httpx.get(table.server.url, trust_env=False).status_code == 200
    monkeypatch.setenv("FOUREYES_TOKEN", "mot de passe")
    with pytest.raises(InputError, match="FOUREYES_TOKEN"):
        live()


def test_the_link_that_a_browser_is_started_with_works_once(live):
    link = live().server.single_use_url()
    assert [httpx.get(link, trust_env=False).status_code for _ in range(2)] == [200, 403]


@pytest.mark.parametrize("phone", [False, True])
def test_a_page_and_the_overlays_link_outlast_a_restart(painted, tmp_path, phone):
    folder = tmp_path if phone else None
    with httpx.Client(trust_env=False) as page:
        with ExitStack() as first_run:
            first = Live(first_run, Settings(), phone=folder).server
            port = first.doors[0].listener.getsockname()[1]
            page.get(first.url)
        with ExitStack() as second_run:
            second = Live(second_run, Settings(), phone=folder, port=port).server
            assert page.get(f"{first.address}api/state").status_code == 200
            assert httpx.get(first.url, trust_env=False).status_code == 403
            assert second.viewer_url("overlay") == first.viewer_url("overlay")
    assert sys.platform == "win32" or stat.S_IMODE(access.key_file().stat().st_mode) == 0o600


def test_a_link_opens_the_page_which_cannot_be_framed(live):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    answer = httpx.get(live().server.url, headers=link, trust_env=False)
    assert answer.status_code == 200
    assert "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]


def test_without_a_phone_only_the_loopback_listens(live):
    assert [door.listener.getsockname()[0] for door in live().server.doors] == ["127.0.0.1"]


def test_a_phone_needs_the_token_once_and_then_has_a_cookie(live, tmp_path):
    url = re.sub(r"//[^:]+", "//127.0.0.1", live(phone=tmp_path).server.phone_url)
    trust = ssl.create_default_context(cafile=tmp_path / "phone.pem")
    with httpx.Client(base_url=url.partition("?")[0], verify=trust, trust_env=False) as phone:
        for path in ("/", "/api/state", "/picture", "/phone.png", "/page/main.js", "/?token=é"):
            assert phone.get(path).status_code == 403
        assert phone.get(url).status_code == 200
        assert phone.get("/api/state").json()["page"]["phone"]


def test_a_paired_phone_comes_back_after_a_restart_for_a_day(monkeypatch):
    first, second = (Access.for_phones(b"key", 8640, token) for token in ("one", "two"))
    ((name, morsel),) = SimpleCookie(first.cookie(Role.PLAYER, secure=True)).items()
    (viewer,) = SimpleCookie(first.cookie(Role.VIEWER, secure=True)).values()
    cookies = {name: morsel.value}
    assert second.role_of_cookies(cookies) is Role.PLAYER
    assert not any(map(second.role_of_token, first.tokens.values()))
    for key, port in ((b"new", 8640), (b"key", 8641)):
        assert not Access.for_phones(key, port, "one").role_of_cookies(cookies)
    for wrong in ("", ".", "é.é", f"9{morsel.value}", "two", viewer.value):
        assert not second.role_of_cookies({name: wrong})
    tomorrow = time.time() + access.PHONE_SECONDS + 1
    monkeypatch.setattr("foureyes.server.access.time", SimpleNamespace(time=lambda: tomorrow))
    assert not second.role_of_cookies(cookies)


@pytest.mark.parametrize("handshake", [False, True])
def test_idle_connections_give_way_to_a_phone(live, tmp_path, monkeypatch, handshake):
    monkeypatch.setattr("foureyes.server.listener.MOST_CONNECTIONS", 5)
    server = live(phone=tmp_path).server
    address = "127.0.0.1", server.doors[0].listener.getsockname()[1]
    url = re.sub(r"//[^:]+", "//127.0.0.1", server.phone_url)
    trust = ssl.create_default_context(cafile=tmp_path / "phone.pem")
    with ExitStack() as stack, httpx.Client(verify=trust, trust_env=False) as paired:
        own = paired.get(url).extensions["network_stream"]
        idle = []
        for _ in range(12):
            one = socket.create_connection(address, timeout=30)
            one = trust.wrap_socket(one, server_hostname="127.0.0.1") if handshake else one
            idle.append(stack.enter_context(one))
        assert httpx.get(url, verify=trust, trust_env=False).status_code == 200
        assert paired.get(url).extensions["network_stream"] is own
        assert idle[0].recv(1) == b""


def test_an_answer_is_sent_without_waiting_for_an_acknowledgement():
    with (
        Listener("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.parametrize(
    ("name", "address", "prefix"),
    [
        ("bridge100", "192.168.64.1", 24),
        ("VMware Virtual Ethernet Adapter for VMnet8", "192.168.10.1", 24),
        ("TAP-Windows Adapter V9", "192.168.2.6", 24),
        ("office", "192.168.7.2", 32),
        ("Ethernet 3", "192.168.56.1", 24),
        ("mesh", "100.100.1.2", 10),
    ],
)
def test_the_code_shows_the_wifi_not_a_vpn_or_virtual_machine(monkeypatch, name, address, prefix):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, prefix, name)]),
        ifaddr.Adapter("en0", "en0", [ifaddr.IP("172.20.10.3", 28, "en0")]),
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert network_addresses() == ["172.20.10.3", address]


def test_the_certificate_is_private_and_kept_while_it_fits(tmp_path):
    first = certificate(tmp_path, ["192.0.2.1"]).read_bytes()
    assert certificate(tmp_path, ["192.0.2.1"]).read_bytes() == first
    assert certificate(tmp_path, ["192.0.2.2"]).read_bytes() != first
    (tmp_path / "phone.pem").write_text("damaged")
    path = certificate(tmp_path, [])
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600


def test_the_code_in_the_terminal_scans_as_the_address():
    url = "https://127.0.0.1:8640/?token=aB3-_aB3-_aB3-_aB3-_aB"
    halves = [[block not in ink for block in line] for line in qr_text(url) for ink in ("▀█", "▄█")]
    screen = np.array(halves, np.uint8).repeat(6, 0).repeat(6, 1) * 255
    assert cv2.QRCodeDetector().detectAndDecode(screen)[0] == url
