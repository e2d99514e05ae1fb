"""Pictures as a lesson stores them: PNG or JPEG, and no larger than a screen needs."""

import hashlib
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from bandit_engine.base.errors import InputError
from bandit_engine.files.pixels import Pixels, fitting_scale

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff")
LARGEST_PICTURE = 50_000_000  # In bytes, as it is brought in.
MOST_PIXELS = 64_000_000
LONGEST_STORED = 2560  # Pixels along a side.

_BROUGHT = ("PNG", "JPEG", "GIF", "BMP", "TIFF")
_STORED = ("PNG", "JPEG")
_LARGEST_PNG = 1_000_000  # Anything larger is a photograph, which JPEG suits.
_TOO_MANY = f"It is too large: a picture may have {MOST_PIXELS // 10**6} million pixels."


class StoredPicture:
    """A checked picture, which any thread may draw."""

    def __init__(self, content: bytes) -> None:
        self.content, self._digest = content, hashlib.sha256(content).hexdigest()
        with _opened(content, _STORED) as image:
            if max(image.size) > LONGEST_STORED:
                raise InputError(f"A stored picture has at most {LONGEST_STORED:,} pixels a side.")
            image.draft(None, (1, 1))  # Reads all of a JPEG, but quickly.
            image.load()

    @classmethod
    def of(cls, content: bytes) -> "StoredPicture":
        """Any picture's file, upright and shrunk, without what a camera notes, such as a place."""
        from PIL import Image, ImageOps

        if len(content) > LARGEST_PICTURE:
            raise InputError(f"It is too large: a picture may have {LARGEST_PICTURE // 10**6} MB.")
        with _opened(content, _BROUGHT) as image:
            is_photo = image.format in ("JPEG", "MPO")
            image.draft(None, (LONGEST_STORED, LONGEST_STORED))
            flat = _on_white(ImageOps.exif_transpose(image) or image)
        flat.thumbnail((LONGEST_STORED, LONGEST_STORED), Image.Resampling.LANCZOS)
        if not is_photo:
            flat.save(file := io.BytesIO(), "PNG", compress_level=3)
            if file.tell() <= _LARGEST_PNG:
                return cls(file.getvalue())
        flat.save(file := io.BytesIO(), "JPEG", quality=88, subsampling=0)
        return cls(file.getvalue())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StoredPicture) and other._digest == self._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def __repr__(self) -> str:
        return f"<StoredPicture {self._digest}>"

    def draw(self, width: int, height: int) -> Pixels:
        """The picture, as large as fits into `width` by `height` pixels."""
        from PIL import Image

        with Image.open(io.BytesIO(self.content), formats=_STORED) as image:
            scale = fitting_scale(image.size, width, height)
            size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
            image.draft(None, size)
            fitted = _on_white(image).resize(size, Image.Resampling.BICUBIC)
        return Pixels(*size, fitted.convert("RGBA").tobytes())


def _on_white(image: "Image") -> "Image":
    """A figure with no background is drawn for paper, and its black would vanish in the dark."""
    from PIL import Image

    if image.mode.startswith("I"):  # Greys of 16 bits, which converting would clip.
        image = image.convert("I").point(lambda grey: grey / 257).convert("L")
    flat = Image.new("RGB", image.size, "white")
    if "A" in image.getbands() or "transparency" in image.info:
        flat.paste(clear := image.convert("RGBA"), mask=clear)
    else:
        flat.paste(image)
    return flat


@contextmanager
def _opened(content: bytes, formats: tuple[str, ...]) -> Iterator["Image"]:
    from PIL import Image

    try:
        with (
            warnings.catch_warnings(action="ignore"),  # Of sizes and of a camera's notes.
            Image.open(io.BytesIO(content), formats=formats) as image,
        ):
            if image.width * image.height > MOST_PIXELS:
                raise InputError(_TOO_MANY)
            yield image
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(_TOO_MANY) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise InputError(f"It is damaged, or not a picture ({', '.join(formats)}).") from None
