"""Frames from a webcam or a network stream, as they happen."""

import errno
import os
import sys
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np

from foureyes.engine.errors import InputError
from foureyes.engine.wording import Text, capitalised, joined, phrase
from foureyes.vision.sources.devices import Device, list_cameras, number_of
from foureyes.vision.sources.frames import Frame, Image

STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "srt", "tcp", "udp")
_TLS_PORTS = {"https": 443, "rtsps": 322}
# A webcam in a dim room still gives five frames a second, and Wi-Fi hiccups pass within two.
STALL_SECONDS = 3.0
_RETRY_SECONDS = 1.0
_WANTED_SIZE = (1280, 720)
# A stream that is joined between keyframes gives no picture until the next: 10 s at x264's usual.
_KEYFRAME_SECONDS = 11.0
# For a person to answer the system's question.
_PERMISSION_SECONDS = 20.0

Images = Generator[Image, None, None]


class CameraError(InputError):
    """A camera or stream that gives no pictures."""


class Newest:
    """Hands frames from one thread to another. A frame that waits is replaced by the next."""

    def __init__(self) -> None:
        self._arrived = threading.Condition()
        self._frame: Frame | None = None
        self._count = 0
        self._began = self._latest = time.monotonic()

    def put(self, image: Image) -> None:
        with self._arrived:
            self._latest = time.monotonic()
            self._frame = Frame(image, self._count, self._latest - self._began)
            self._count += 1
            self._arrived.notify()

    def take(self, timeout: float) -> Frame | None:
        with self._arrived:
            self._arrived.wait_for(lambda: self._frame is not None, timeout)
            frame, self._frame = self._frame, None
            return frame

    @property
    def stalled(self) -> bool:
        return time.monotonic() - self._latest > STALL_SECONDS


class Camera:
    """A webcam, by its number, or a stream, by its URL. It reconnects until it is closed.

    It is first opened by the caller's thread, since macOS asks for permission only on the main
    one. If that fails it raises `CameraError`, or with `patient` waits for the camera to appear.
    A `trusted` stream is read whatever certificate it shows.
    """

    photos = False
    finished = False

    def __init__(self, address: int | str, *, patient: bool = False, trusted: bool = False) -> None:
        self.name = _webcam_name(address) if isinstance(address, int) else _without_secrets(address)
        self._connect: Callable[[], Images] = (
            _Webcam(address) if isinstance(address, int) else partial(_stream, address, trusted)
        )
        self._newest = Newest()
        self._closed = threading.Event()
        self._failure: str | None = None
        deadline = time.monotonic() + _PERMISSION_SECONDS
        while True:
            try:
                self._newest.put(next(images := self._connect()))
            except CameraError as error:
                asking = isinstance(self._connect, _Webcam) and self._connect.awaits_permission
                if patient:
                    self._failure = error.args[0]
                elif asking and time.monotonic() < deadline:
                    time.sleep(_RETRY_SECONDS)
                    continue
                else:
                    raise
            break
        self._thread = threading.Thread(target=self._grab, args=(images,), daemon=True)
        self._thread.start()

    @property
    def trouble(self) -> Text | None:
        """Why no frames are coming, if none are."""
        if self._failure:
            return phrase("{cause}. Trying again.", cause=capitalised(self._failure))
        if self._newest.stalled:
            return phrase("The picture from {camera} has stalled.", camera=self.name)
        return None

    def take(self, timeout: float) -> Frame | None:
        """The newest frame that has not been taken, or None if none comes in time."""
        return self._newest.take(timeout)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(STALL_SECONDS + 1)

    def _grab(self, images: Images) -> None:
        while True:
            try:
                with closing(images):
                    for image in images:
                        if self._closed.is_set():
                            return
                        self._failure = None
                        self._newest.put(image)
            except CameraError as error:
                # The first failure names the cause. Those of the retries would only repeat it.
                self._failure = self._failure or error.args[0]
            if self._closed.wait(_RETRY_SECONDS):
                return
            images = self._connect()


class _Webcam:
    """Opens the camera that has a number now, and the same one later, whatever its number then."""

    def __init__(self, number: int) -> None:
        self._number = number
        self._known: tuple[Device, list[Device]] | None = None

    def __call__(self) -> Images:
        if self._known is None:
            cameras = list_cameras()
            if device := cameras.get(self._number):
                self._known = device, list(cameras.values())
        elif (number := number_of(*self._known)) is None:
            raise CameraError(phrase("{camera} is unplugged", camera=self._known[0].name))
        else:
            self._number = number
        yield from _webcam(self._number)

    @property
    def awaits_permission(self) -> bool:
        """macOS fails every attempt while its question is on the screen."""
        return sys.platform == "darwin" and self._known is not None


def _webcam_name(number: int) -> Text:
    return phrase("camera {number}", number=number)


def _webcam(number: int) -> Images:
    device = Path(f"/dev/video{number}")
    if sys.platform == "linux" and not device.exists():
        raise CameraError(
            phrase(
                "there is no camera {number}: plug it in, or film by phone with --phone",
                number=number,
            )
        )
    if sys.platform == "linux" and not os.access(device, os.R_OK | os.W_OK):
        raise CameraError(
            phrase(
                "you may not use {device}: add yourself to the group 'video'", device=str(device)
            )
        )
    yield from _captured(number)


def _captured(number: int) -> Images:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    # Media Foundation, which is the default on Windows, can take half a minute to open a camera.
    windows = sys.platform == "win32"
    capture = cv2.VideoCapture(number, cv2.CAP_DSHOW if windows else cv2.CAP_ANY)
    try:
        # Uncompressed 720p is more than USB 2 can carry at 30 frames a second.
        wishes = [
            (cv2.CAP_PROP_FRAME_WIDTH, _WANTED_SIZE[0]),
            (cv2.CAP_PROP_FRAME_HEIGHT, _WANTED_SIZE[1]),
        ]
        # DirectShow forgets the format when the size is set.
        wishes.insert(2 if windows else 0, (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")))
        for wish in wishes:
            capture.set(*wish)
        cause = phrase(
            "gives no picture: it is missing, in use by another program, or not permitted"
        )
        if sys.platform == "darwin":
            remedy = phrase("(allow your terminal in System Settings, Privacy & Security, Camera)")
            cause = joined([cause, remedy])
        while (grabbed := capture.read())[0]:
            cause = phrase("has stopped: it may have been unplugged")
            yield np.asarray(grabbed[1], np.uint8)
        raise CameraError(joined([_webcam_name(number), cause]))
    finally:
        capture.release()


def _stream(url: str, trusted: bool) -> Images:
    import av

    from foureyes.vision.sources.decoded import as_shown
    from foureyes.vision.sources.video import open_url

    name = _without_secrets(url)
    # The defaults study a stream for five seconds before they give its first frame.
    options = {"analyzeduration": "500000"}
    if url.lower().startswith("rtsp"):
        options["rtsp_transport"] = "tcp"
    if trusted:
        options["tls_verify"] = "0"
    try:
        with open_url(url, options, STALL_SECONDS) as container:
            if not container.streams.video:
                raise CameraError(phrase("{stream} holds no video", stream=name))
            shown = as_shown(container.streams.video[0])
            latest = time.monotonic()
            for packet in container.demux(video=0):
                with suppress(av.FFmpegError):
                    for frame in packet.decode():
                        if isinstance(frame, av.VideoFrame):
                            yield shown(frame).image
                            latest = time.monotonic()
                if time.monotonic() - latest > _KEYFRAME_SECONDS:
                    raise CameraError(
                        phrase(
                            "the stream {stream} sends no picture that can be decoded", stream=name
                        )
                    )
    except av.ProtocolNotFoundError as error:
        cause = phrase(
            "PyAV was built without {scheme}, so have the camera send rtsp or http",
            scheme=urlsplit(url).scheme,
        )
        raise _unreadable(name, cause) from error
    except (av.ExitError, TimeoutError) as error:
        raise CameraError(phrase("the stream {stream} has stalled", stream=name)) from error
    except (av.FFmpegError, OSError) as error:
        detail: Text = (error.strerror or "unknown error").lower()
        if error.errno == errno.EIO and not trusted and (fault := _certificate_fault(url)):
            detail = phrase(
                "its certificate is refused ({fault}). If it is yours, add --trust-camera",
                fault=fault,
            )
        raise _unreadable(name, detail) from error
    raise CameraError(phrase("the stream {stream} has ended", stream=name))


def _unreadable(name: str, cause: Text) -> CameraError:
    return CameraError(
        phrase("the stream {stream} cannot be read: {cause}", stream=name, cause=cause)
    )


def _certificate_fault(url: str) -> str | None:
    """What is wrong with an encrypted stream's certificate. FFmpeg says only "I/O error"."""
    import socket
    import ssl

    parts = urlsplit(url)
    if parts.scheme not in _TLS_PORTS:
        return None
    try:
        address = parts.hostname, parts.port or _TLS_PORTS[parts.scheme]
        with socket.create_connection(address, STALL_SECONDS) as plain:
            ssl.create_default_context().wrap_socket(plain, server_hostname=parts.hostname).close()
    except ssl.SSLCertVerificationError as error:
        return error.verify_message
    except (OSError, ValueError):
        pass
    return None


def _without_secrets(url: str) -> str:
    """Network cameras take their password in the URL, before the host or in the query."""
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise CameraError(phrase("the stream's address is not a valid URL")) from error
    if parts.scheme not in STREAM_SCHEMES:
        raise CameraError(
            phrase("a stream's URL begins with one of {schemes}", schemes=", ".join(STREAM_SCHEMES))
        )
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
