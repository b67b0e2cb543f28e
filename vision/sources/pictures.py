"""Open a picture file of any usual kind as an upright, 8-bit colour image."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ExifTags, ImageSequence, UnidentifiedImageError
from PIL import Image as Pillow

from foureyes.engine.errors import InputError
from foureyes.engine.wording import Text, joined, phrase
from foureyes.vision.sources.frames import Image

MAX_MEGAPIXELS = 120
_TOO_BIG = phrase("the picture is over the limit of {most} megapixels", most=MAX_MEGAPIXELS)
# At this size a board that spans a fifth of the picture still has 100 pixels to a Quarto cell.
LONGEST_SIDE = 2400
SUFFIXES = frozenset(
    (".avif", ".bmp", ".gif", ".heic", ".heif", ".hif", ".jfif", ".jpe", ".jpeg", ".jpg", ".png")
) | {".pgm", ".ppm", ".tif", ".tiff", ".webp"}

# Pillow knows many more, and opens some of them by running other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF")
# A JPEG, TIFF or HEIC with several pictures holds previews and depth maps, not frames.
_ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_UPRIGHT = {
    2: Pillow.Transpose.FLIP_LEFT_RIGHT,
    3: Pillow.Transpose.ROTATE_180,
    4: Pillow.Transpose.FLIP_TOP_BOTTOM,
    5: Pillow.Transpose.TRANSPOSE,
    6: Pillow.Transpose.ROTATE_270,
    7: Pillow.Transpose.TRANSVERSE,
    8: Pillow.Transpose.ROTATE_90,
}
# Rows converted at a time, so that no second copy of a huge picture is ever held.
_STRIP_ROWS = 256


class PictureError(InputError):
    """A file that cannot be read as a picture."""


@dataclass(frozen=True, eq=False)
class Picture:
    """A picture, reduced if it was big."""

    image: Image
    scale: float = 1.0
    """Pixels of the full upright picture to one pixel of `image`."""
    taken: float | None = None
    """When the camera says that it was taken, in seconds. Only differences have a meaning."""

    def to_full(self, points: ArrayLike) -> NDArray[np.float64]:
        """From pixels of `image` to those of the full upright picture. Shape (..., 2)."""
        return (np.asarray(points, float) + 0.5) * self.scale - 0.5

    def from_full(self, points: ArrayLike) -> NDArray[np.float64]:
        return (np.asarray(points, float) + 0.5) / self.scale - 0.5


def read_picture(path: Path | str) -> Picture:
    """Raises `PictureError`, with the file's name and the cause."""
    with _file(path) as file:
        return _decode(file, str(path))


def decode_picture(data: bytes, name: str = "the picture") -> Picture:
    """The same for a file's content."""
    return _decode(io.BytesIO(data), name)


def from_pillow(opened: Pillow.Image, name: str = "the picture") -> Picture:
    """The same for a picture that Pillow holds, which is left as it is."""
    with _explained(name):
        return _upright_and_reduced(opened.copy(), io.BytesIO())


def time_taken(path: Path) -> float | None:
    """As `Picture.taken`, without decoding the picture. None too if it cannot be opened."""
    with suppress(PictureError), _file(path) as file, _explained(str(path)):
        opened = _open(file, str(path))
        return _metadata(opened)[1]
    return None


def animation_timing(path: Path) -> tuple[int, float] | None:
    """An animation's frames, and about how many seconds it lasts. None for any other file."""
    with suppress(PictureError), _file(path) as file, _explained(str(path)):
        opened = _open(file, str(path))
        if opened.format in _ANIMATED and (count := getattr(opened, "n_frames", 1)) > 1:
            # The first frame is often held for longer than the rest.
            opened.seek(1)
            return count, count * _shown_for(opened)
    return None


def animation_frames(path: Path) -> Iterator[tuple[Picture, float]]:
    """Each picture, and the seconds for which it is shown."""
    with _file(path) as file:
        with _explained(str(path)):
            frames = ImageSequence.Iterator(_open(file, str(path)))
        while True:
            with _explained(str(path)):
                if (frame := next(frames, None)) is None:
                    return
                shown = _upright_and_reduced(frame.copy(), file), _shown_for(frame)
            yield shown


def encode_jpeg(image: Image, quality: int = 90) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _refusal(name: str, cause: Text) -> PictureError:
    return PictureError(joined([f"{name}:", cause]))


def _decode(file: BinaryIO, name: str) -> Picture:
    with _explained(name), _open(file, name) as opened:
        return _upright_and_reduced(opened, file)


def _shown_for(frame: Pillow.Image) -> float:
    frame.load()
    # Browsers show a frame that gives no time for a tenth of a second.
    return float(frame.info.get("duration") or 100) / 1000


@contextmanager
def _file(path: Path | str) -> Iterator[BinaryIO]:
    try:
        with Path(path).open("rb") as file:
            yield file if file.seekable() else io.BytesIO(file.read())
    except OSError as error:
        raise PictureError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error


@contextmanager
def _explained(name: str) -> Iterator[None]:
    """Whatever goes wrong in it is a `PictureError`."""
    try:
        # Pillow warns of big pictures and of faulty metadata, and neither needs the user.
        with warnings.catch_warnings(action="ignore"):
            yield
    except PictureError:
        raise
    except Pillow.DecompressionBombError as error:
        raise _refusal(name, _TOO_BIG) from error
    except UnidentifiedImageError as error:
        cause = phrase("not a picture, or a damaged one (JPEG, PNG, WebP, HEIC and TIFF are read)")
        raise _refusal(name, cause) from error
    except Exception as error:  # Each decoder has its own kinds of error for a damaged file.
        raise _refusal(name, phrase("the picture is truncated or damaged")) from error


def _open(file: BinaryIO, name: str) -> Pillow.Image:
    head = file.read(12)
    file.seek(0)
    if not head:
        raise _refusal(name, phrase("the file is empty"))
    # Naming a format that is not loaded makes Pillow import all that it knows, which is slow.
    formats: tuple[str, ...] = _FORMATS
    if head[4:8] == b"ftyp" and head[8:] in _HEIF_BRANDS:
        import pillow_heif

        pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
        formats = ("HEIF", "AVIF")
    opened = Pillow.open(file, formats=formats)
    if opened.width * opened.height > MAX_MEGAPIXELS * 1e6:
        raise _refusal(name, _TOO_BIG)
    return opened


def _upright_and_reduced(opened: Pillow.Image, file: BinaryIO) -> Picture:
    # JPEG decodes at a half, a quarter or an eighth for a fraction of the work. Two thirds of
    # the longest side is accepted for that saving.
    width, height = opened.size
    saving = max(1.0, max(width, height) / (LONGEST_SIDE * 2 / 3))
    drafted = opened.draft(None, (math.ceil(width / saving), math.ceil(height / saving)))
    scale = width / drafted[1][2] if drafted else 1.0
    factor = math.ceil(max(opened.size) / LONGEST_SIDE)
    if factor > 1 and opened.format in ("HEIF", "WEBP"):
        reduced = _reduced_without_pillow(file, opened.format, factor)
    else:
        reduced = _reduced(opened, factor)
    orientation, taken = _metadata(opened)
    if orientation in _UPRIGHT:
        reduced = reduced.transpose(_UPRIGHT[orientation])
    image = np.asarray(cv2.cvtColor(np.asarray(reduced), cv2.COLOR_RGB2BGR), np.uint8)
    return Picture(image, scale * factor, taken)


def _reduced(opened: Pillow.Image, factor: int) -> Pillow.Image:
    opened.load()
    white = _white_level(opened)
    if factor == 1:
        return _as_rgb(opened, white)
    width, height = opened.size
    reduced = Pillow.new("RGB", (math.ceil(width / factor), math.ceil(height / factor)))
    for top in range(0, reduced.height, _STRIP_ROWS):
        strip = opened.crop((0, top * factor, width, min(height, (top + _STRIP_ROWS) * factor)))
        reduced.paste(_as_rgb(strip, white).reduce(factor), (0, top))
    return reduced


def _reduced_without_pillow(file: BinaryIO, kind: str, factor: int) -> Pillow.Image:
    """Pillow holds several copies of these formats: 780 MB for a 48-megapixel WebP."""
    file.seek(0)
    if kind == "HEIF":
        import pillow_heif

        # The array only borrows the decoder's memory, which must outlive it.
        decoder = pillow_heif.open_heif(file, bgr_mode=True)
        pixels = np.asarray(decoder)
    else:
        pixels = np.asarray(
            cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_UNCHANGED)
        )
    small = cv2.resize(pixels, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    if small.dtype.itemsize == 2:
        small = cv2.convertScaleAbs(small, alpha=255 / 65535)
    return _as_rgb(Pillow.fromarray(cv2.cvtColor(small, cv2.COLOR_BGRA2RGBA)), None)


def _white_level(opened: Pillow.Image) -> float | None:
    """The value of white in a deep grey picture, which Pillow would clip rather than scale."""
    if opened.mode == "F":
        return 1.0 if np.max(opened.getextrema()) <= 1 else 255.0
    return 65535.0 if opened.mode.startswith("I") else None


def _as_rgb(strip: Pillow.Image, white: float | None) -> Pillow.Image:
    if white is not None:
        grey = np.asarray(strip, np.float32) * (255 / white)
        return Pillow.fromarray(grey.round().clip(0, 255).astype(np.uint8)).convert("RGB")
    if strip.has_transparency_data:
        # A cut-out is seen on white, as viewers show it.
        paper = Pillow.new("RGBA", strip.size, "white")
        strip = Pillow.alpha_composite(paper, strip.convert("RGBA"))
    return strip.convert("RGB")


def _metadata(opened: Pillow.Image) -> tuple[int, float | None]:
    """The EXIF orientation and time. Faulty metadata does not spoil a good picture."""
    orientation = 1
    try:
        exif = opened.getexif()
        orientation = int(exif.get(ExifTags.Base.Orientation, 1))
        photo = exif.get_ifd(ExifTags.IFD.Exif)
        text = str(photo[ExifTags.Base.DateTimeOriginal]).strip("\0 ")
        time = datetime.strptime(text, "%Y:%m:%d %H:%M:%S").replace(tzinfo=UTC)
        fraction = str(photo.get(ExifTags.Base.SubsecTimeOriginal, "")).strip("\0 ")
        return orientation, time.timestamp() + float(f"0.{fraction}0")
    except (KeyError, OSError, SyntaxError, TypeError, ValueError):
        return orientation, None
