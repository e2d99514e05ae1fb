"""Long names in narrow columns."""

from functools import lru_cache

from bandit_gui.widgets.canvas import elided, text_width


@lru_cache(maxsize=16)
def shortened(names: tuple[str, ...], width: float, size: int, lines: int) -> list[list[str]]:
    """Each name's lines. Names that would look alike start from where they differ."""
    plain = [_wrapped(name, width, size, lines) for name in names]
    shown = []
    for name, looks in zip(names, plain, strict=True):
        twins = [other for other, its in zip(names, plain, strict=True) if its == looks]
        shared = max((_shared_length(name, twin) for twin in twins if twin != name), default=0)
        # From the start of that word, unless the word alone is too long.
        start = max(name.rfind(" ", 0, shared) + 1, shared - int(width / size / 2))
        shown.append(_wrapped(f"…{name[start:]}", width, size, lines) if start > 0 else looks)
    return shown


def _shared_length(first: str, second: str) -> int:
    return next(length for length in range(len(first), -1, -1) if second.startswith(first[:length]))


def _wrapped(name: str, width: float, size: int, lines: int) -> list[str]:
    if lines <= 1 or text_width(name, size, bold=True) <= width:
        return [elided(name, width, size, bold=True, in_middle=True)]
    fits = len(elided(name, width - 1, size, bold=True)) - 1
    cut = space if (space := name.rfind(" ", 0, fits + 2)) > fits // 3 else max(fits, 1)
    return [name[:cut], *_wrapped(name[cut:].lstrip(), width, size, lines - 1)]
