import io
import socket
import ssl
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av
import numpy as np
import pytest

from foureyes.server.phone import certificate
from foureyes.vision.sources import camera as cameras
from foureyes.vision.sources.camera import Camera, CameraError, Newest
from foureyes.vision.sources.pictures import encode_jpeg

IMAGE = np.full((48, 64, 3), 128, np.uint8)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(cameras, "_RETRY_SECONDS", 0.02)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def clip_with_a_latin_1_title():
    with av.open(clip := io.BytesIO(), "w", "flv") as container:
        container.metadata["title"] = "CamXra"
        video = container.add_stream("flv", 10, width=64, height=48)
        for frame in [av.VideoFrame.from_ndarray(IMAGE) for _ in range(3)] + [None]:
            container.mux(video.encode(frame))
    return clip.getvalue().replace(b"CamXra", "Caméra".encode("latin-1"))


@pytest.fixture
def stream(request, tmp_path):
    """A network camera on the loopback, which sends nothing while `flowing` is clear."""
    scheme = getattr(request, "param", "http")
    flowing, done = threading.Event(), threading.Event()
    part = b"--part\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n"

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            if self.path.endswith("titled"):
                self.end_headers()
                self.wfile.write(clip_with_a_latin_1_title())
                return
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=part")
            self.end_headers()
            jpeg = encode_jpeg(IMAGE)
            if self.path.endswith("garbled"):
                jpeg = jpeg[:2] + bytes(range(200))
            while not done.wait(0.005):
                if flowing.is_set():
                    try:
                        self.wfile.write(part % (len(jpeg), jpeg))
                    except OSError:
                        return

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if scheme == "https":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate(tmp_path, []))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        flowing.set()
        yield f"{scheme}://127.0.0.1:{server.server_port}/video", flowing
        done.set()
        server.shutdown()


def test_a_frame_that_waits_is_replaced_by_the_next():
    newest = Newest()
    for _ in range(3):
        newest.put(IMAGE)
    assert newest.take(0).index == 2
    assert newest.take(0) is None


def test_a_stalled_stream_is_reported_and_taken_up_again(stream):
    url, flowing = stream
    with closing(Camera(url)) as camera:
        assert camera.take(30).image.shape == IMAGE.shape
        flowing.clear()
        eventually(lambda: camera.trouble and "Trying again" in str(camera.trouble))
        camera.take(0)
        flowing.set()
        assert camera.take(30)
        assert camera.trouble is None


def test_a_stream_of_undecodable_pictures_is_refused(stream, monkeypatch):
    monkeypatch.setattr(cameras, "_KEYFRAME_SECONDS", 0.2)
    with pytest.raises(CameraError, match="no picture that can be decoded"):
        Camera(f"{stream[0]}/garbled")


def test_a_streams_title_may_be_in_any_encoding(stream):
    with closing(Camera(f"{stream[0]}/titled")) as camera:
        assert camera.take(30).image.shape == IMAGE.shape


@pytest.mark.parametrize("stream", ["https"], indirect=True)
def test_a_self_signed_camera_is_named_as_such_and_can_be_trusted(stream, monkeypatch):
    def verifying(*where, container_options, opener=av.open, **more):
        """As PyAV does by itself from version 19."""
        return opener(*where, container_options={"tls_verify": "1"} | container_options, **more)

    if int(av.__version__.partition(".")[0]) < 19:
        monkeypatch.setattr(av, "open", verifying)
    with pytest.raises(CameraError, match=r"self.signed.*--trust-camera"):
        Camera(stream[0])
    with closing(Camera(stream[0], trusted=True)) as camera:
        assert camera.take(30).image.shape == IMAGE.shape


def test_a_protocol_that_pyav_lacks_is_named_as_the_cause(monkeypatch):
    def lacking(*_, **__):
        raise av.ProtocolNotFoundError(1330794744, "Protocol not found")

    monkeypatch.setattr(av, "open", lacking)
    with pytest.raises(CameraError, match="built without srt"):
        Camera("srt://camera")


def test_a_stream_that_refuses_is_named_without_its_password():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(CameraError, match=f"http://{address}/a cannot be read") as refusal:
            Camera(f"http://me:secret@{address}/a?key=secret")
    assert "secret" not in str(refusal.value)


def test_a_webcam_that_is_busy_then_unplugged_is_waited_for(monkeypatch):
    working = threading.Event()

    class Capture:
        def __init__(self, number, backend):
            self.set = self.release = lambda *_: None

        def read(self):
            time.sleep(0.005)
            return working.is_set(), IMAGE

    monkeypatch.setattr(cameras.cv2, "VideoCapture", Capture)
    monkeypatch.setattr(cameras, "_webcam", cameras._captured)
    monkeypatch.setattr(cameras, "list_cameras", dict)
    with pytest.raises(CameraError, match="in use by another program"):
        Camera(0)
    with closing(Camera(0, patient=True)) as camera:
        for _ in range(2):
            assert camera.trouble
            working.set()
            eventually(lambda: camera.trouble is None and camera.take(1))
            working.clear()
            eventually(lambda: "unplugged" in str(camera.trouble))
