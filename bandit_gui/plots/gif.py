"""An animated GIF, encoded frame by frame so that no step is long and no frame is kept."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image
from PySide6.QtGui import QImage

_CLEAR = 255  # The colour number of a pixel that stays as it was.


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
        if self._previous is None:
            indexed.putpalette(bytes(self._colours).ljust(3 * 256, b"\0"))
            self._parts += GifImagePlugin.getheader(indexed, info={"loop": 0, "optimize": False})[0]
        else:
            indexed.paste(_CLEAR, mask=Image.fromarray(numbers == self._previous))
        self._parts += GifImagePlugin.getdata(
            indexed, duration=10 * hundredths, disposal=1, transparency=_CLEAR
        )
        self._previous = numbers

    def content(self) -> bytes:
        return b"".join([*self._parts, b";"])


def _converted(image: QImage) -> Image.Image:
    plain = image.convertToFormat(QImage.Format.Format_RGB888)
    size, pixels = (plain.width(), plain.height()), bytes(plain.constBits())
    return Image.frombytes("RGB", size, pixels, "raw", "RGB", plain.bytesPerLine())
