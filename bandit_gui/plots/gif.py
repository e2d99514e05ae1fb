"""An animated GIF, encoded frame by frame so that no step is long and no frame is kept."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PySide6.QtGui import QImage

_CLEAR = 255  # The colour number of a pixel that stays as it was.
_HEADER = 13 + 3 * 256  # The bytes that start a GIF, up to the end of its palette.


class GifWriter:
    """Encodes a GIF. All frames share one palette, from `samples`, so that nothing flickers."""

    def __init__(self, samples: Sequence[QImage]) -> None:
        width, height = samples[0].width(), samples[0].height()
        strip = Image.new("RGB", (width, height * len(samples)))
        for place, sample in enumerate(samples):
            strip.paste(_converted(sample), (0, place * height))
        self._palette = strip.quantize(_CLEAR, method=Image.Quantize.FASTOCTREE)
        self._colours = (self._palette.getpalette() or [])[: 3 * _CLEAR]
        self._palette.putpalette(self._colours)
        self._previous: NDArray[np.uint8] | None = None
        self._parts: list[bytes] = []

    def add(self, image: QImage, hundredths: int) -> None:
        indexed = _converted(image).quantize(palette=self._palette, dither=Image.Dither.NONE)
        numbers = np.asarray(indexed)
        indexed.putpalette(bytes(self._colours).ljust(3 * 256, b"\0"))
        if self._previous is not None:
            indexed.paste(_CLEAR, mask=Image.fromarray(numbers == self._previous))
        # Pillow writes the frame as a GIF of its own. All but the first lose their header.
        alone = BytesIO()
        timing = {"duration": 10 * hundredths} | ({} if self._parts else {"loop": 0})
        indexed.save(
            alone, "GIF", optimize=False, interlace=False, disposal=1, transparency=_CLEAR, **timing
        )
        self._parts.append(alone.getvalue()[_HEADER if self._parts else 0 : -1])
        self._previous = numbers

    def content(self) -> bytes:
        return b"".join([*self._parts, b";"])


def _converted(image: QImage) -> Image.Image:
    plain = image.convertToFormat(QImage.Format.Format_RGB888)
    size, pixels = (plain.width(), plain.height()), bytes(plain.constBits())
    return Image.frombytes("RGB", size, pixels, "raw", "RGB", plain.bytesPerLine())
