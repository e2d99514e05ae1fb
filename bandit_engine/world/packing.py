"""Many numbers as one text: 64-bit floats, compressed with zlib and written in Base64."""

import base64
import zlib

import numpy as np

from bandit_engine.base.arrays import Floats

FLOAT = np.dtype("<f8")


def packed_text(numbers: Floats) -> str:
    return base64.b64encode(zlib.compress(numbers.astype(FLOAT).data, 1)).decode()


def unpacked_numbers(text: str, most: int) -> Floats:
    """The numbers in `text`. There are none if it is damaged, or holds more than `most`."""
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(text), most * FLOAT.itemsize + 1)
        return np.frombuffer(content, FLOAT)
    except (ValueError, zlib.error):
        return np.empty(0)
