import pytest

from bandit_engine.data import read_data


@pytest.fixture
def read(tmp_path):
    """In the text, ` / ` ends a row."""

    def read(text, reading=None, end="\n", encoding="utf-8"):
        path = tmp_path / "data.csv"
        path.write_bytes((text.replace(" / ", end) + end).encode(encoding))
        return read_data(path, reading)

    return read
