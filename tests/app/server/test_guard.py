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

from foureyes.server.listener import Listener
from foureyes.server.pairing import PAIRED_SECONDS, Pairing
from foureyes.server.phone import certificate, network_addresses, qr_text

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
    with httpx.Client(base_url=live().server.url, headers=headers, trust_env=False) as client:
        answers = [client.get(path) for path in ("/", "/state", "/picture")] + [
            client.post("/undo")
        ]
    assert {answer.status_code for answer in answers} == {403}


def test_the_second_screen_can_look_but_not_touch(live):
    url = live().server.url
    with httpx.Client(base_url=url, headers={"Referer": f"{url}screen"}, trust_env=False) as client:
        assert client.get("/state").status_code == 200
        assert client.post("/names", json={"names": ["Ann"]}).status_code == 403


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
        for path in ("/", "/state", "/picture", "/phone.png", "/page/main.js", "/?token=é"):
            assert phone.get(path).status_code == 403
        assert phone.get(url).status_code == 200
        assert phone.get("/state").json()["page"]["phone"]


def test_a_paired_phone_comes_back_after_a_restart_for_a_day(monkeypatch):
    first, second = Pairing(b"key", 8640), Pairing(b"key", 8640)
    cookie = SimpleCookie(first.cookie())[first.cookie_name].value
    assert second.knows(cookie)
    assert not second.invites(first.token)
    assert not any(other.knows(cookie) for other in (Pairing(b"new", 8640), Pairing(b"key", 8641)))
    assert not any(second.knows(wrong) for wrong in ("", ".", "é.é", f"9{cookie}", first.token))
    tomorrow = time.time() + PAIRED_SECONDS + 1
    monkeypatch.setattr("foureyes.server.pairing.time", SimpleNamespace(time=lambda: tomorrow))
    assert not second.knows(cookie)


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
