import base64
import random

import pytest

from bandit_engine.files.bulk import from_base64, outline_of, to_base64, with_bulk, without_bulk

LONG = "Ab0+/" * 200


@pytest.mark.parametrize(
    ("text", "taken"),
    [
        (f"packed = \"{LONG}==\"\npayouts='x{LONG}'\n", [f"{LONG}==", f"x{LONG}"]),
        (f'packed = "{LONG} é {LONG}"', [LONG]),
        (f'packed = "{LONG}', [LONG]),
        (f'packed = "{LONG[1:]}"\ntitle = "{LONG}"', []),
    ],
    ids=["two", "damaged", "cut short", "none"],
)
def test_long_runs_of_base64_are_taken_out_and_put_back(text, taken):
    outline, bulk = without_bulk(text.encode())
    assert list(bulk.values()) == taken
    assert with_bulk(outline.decode(), bulk) == text


@pytest.mark.parametrize("size", [0, 1, 4_000_001])
def test_base64_in_pieces_is_base64(size):
    content = random.Random(1).randbytes(size)
    text = base64.b64encode(content).decode()
    assert to_base64(content) == text and from_base64(text) == content


def test_an_outline_has_all_but_the_long_texts():
    long = b"A" * 1000
    content = b"packed = '%s'\npayouts = \"%s\"\npacked = 'AAAA'\npacked = '%s" % (long, long, long)
    assert outline_of(content) == b"packed = ''\npayouts = \"\"\npacked = 'AAAA'\npacked = '" + long
