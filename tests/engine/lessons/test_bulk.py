import pytest

from bandit_engine.files.bulk import with_bulk, without_bulk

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
