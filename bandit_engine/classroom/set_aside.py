"""Moving an unreadable file out of the way: it may be a newer version's, or be worth mending."""

from itertools import count
from pathlib import Path


def set_aside(path: Path) -> None:
    """As `name.unreadable.json`, with a number if an earlier one has that name."""
    marks = (".unreadable" if number == 1 else f".unreadable-{number}" for number in count(1))
    places = (path.with_suffix(mark + path.suffix) for mark in marks)
    path.replace(next(place for place in places if not place.exists()))
