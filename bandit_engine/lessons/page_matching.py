"""Which page of a revised PDF each page of the earlier one has become."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from bandit_engine.files.pdfs import Pdf

_ALIKE = 0.5  # Enough to be the same page, wherever it has moved.
_FAINTLY = 0.15  # Enough between the same neighbours.
_TIE = 1e-3
_NUMBER_WEIGHT = 0.05  # A page's own number changes when another is inserted.
_LOOK_WEIGHT = 0.1  # Where pages have words too.
_THUMBNAIL = 40
_MOST_WORDS = 10_000

Scores = NDArray[np.float64]  # From 0 to 1, old pages by new pages.


def match_pages(old: Pdf, new: Pdf) -> dict[int, int]:
    """The new index of each old page that is still there, though perhaps moved or reworded."""
    if old == new:
        return {page: page for page in range(len(old))}
    scores, pairs = _likeness(old, new), dict[int, int]()
    _pair_plainly_best(scores, pairs)
    _pair_nearest(scores, pairs)
    _pair_between_neighbours(scores, pairs)
    return pairs


def _pair_plainly_best(scores: Scores, pairs: dict[int, int]) -> None:
    for ours, theirs in enumerate(scores.argmax(axis=1).tolist()):
        tied = scores[ours, theirs] - _TIE
        if tied >= _ALIKE and (scores[ours] > tied).sum() == (scores[:, theirs] > tied).sum() == 1:
            pairs[ours] = theirs


def _pair_nearest(scores: Scores, pairs: dict[int, int]) -> None:
    """Of equal pages, such as a repeated outline, take the one where its neighbours have gone."""
    shift, expected = 0, []
    for ours in range(len(scores)):
        shift = pairs[ours] - ours if ours in pairs else shift
        expected.append(ours + shift)
    taken = set(pairs.values())
    candidates = (
        (-round(float(scores[ours, theirs]) / _TIE), abs(theirs - expected[ours]), ours, theirs)
        for ours, theirs in np.argwhere(scores >= _ALIKE).tolist()
    )
    for *_, ours, theirs in sorted(candidates):
        if ours not in pairs and theirs not in taken:
            pairs[ours] = theirs
            taken.add(theirs)


def _pair_between_neighbours(scores: Scores, pairs: dict[int, int]) -> None:
    """Pages that stand where as many others stood are those, rewritten."""
    old_count, new_count = scores.shape
    runs = [[*run] for paired, run in groupby(range(old_count), pairs.__contains__) if not paired]
    for run in runs:
        taken, free = set(pairs.values()), []
        for theirs in range(pairs.get(run[0] - 1, -1) + 1, new_count):
            if theirs in taken:
                break
            free.append(theirs)
        if len(free) == len(run) and free[-1] + 1 == pairs.get(run[-1] + 1, new_count):
            pairs.update(zip(run, free, strict=True))
            continue
        for score, ours, theirs in sorted((-scores[a, b], a, b) for a in run for b in free):
            if -score >= _FAINTLY and ours not in pairs and theirs not in taken:
                pairs[ours] = theirs
                taken.add(theirs)


def _likeness(old: Pdf, new: Pdf) -> Scores:
    """By their words, and by their look where words do not tell pages apart."""
    words = [
        [re.findall(r"\w+", text.words.casefold()) for text in pdf.texts()] for pdf in (old, new)
    ]
    said = [[" ".join(w for w in page if not w.isdigit()) for page in pages] for pages in words]
    doubtful = {text for texts in said for text, n in Counter(texts).items() if n > 1 or not text}
    looks = [
        _looks(pdf, [text in doubtful for text in texts])
        for pdf, texts in zip((old, new), said, strict=True)
    ]
    # Any two pages of one deck look much alike.
    by_look = np.clip(looks[0] @ looks[1].T, 0, 1) ** 8
    vectors = _word_vectors(words[0] + words[1])
    by_words = vectors[: len(old)] @ vectors[len(old) :].T
    wordless = np.outer([not text for text in said[0]], [not text for text in said[1]])
    both_seen = np.outer(looks[0].any(axis=1), looks[1].any(axis=1))
    mixed = by_words * np.where(both_seen, 1 - _LOOK_WEIGHT * (1 - by_look), 1)
    return np.where(wordless, by_look, mixed)


def _word_vectors(pages: Sequence[Sequence[str]]) -> Scores:
    """TF-IDF, so that a footer on every page counts for little."""
    holding = Counter(word for page in pages for word in dict.fromkeys(page))
    columns = {word: column for column, (word, _) in enumerate(holding.most_common(_MOST_WORDS))}
    counts = np.zeros((len(pages), len(columns)))
    for row, page in enumerate(pages):
        np.add.at(counts[row], [columns[word] for word in page if word in columns], 1)
    weights = [
        np.log((1 + len(pages)) / holding[word]) * (_NUMBER_WEIGHT if word.isdigit() else 1)
        for word in columns
    ]
    return _unit_rows(np.sqrt(counts) * weights)


def _looks(pdf: Pdf, wanted: Sequence[bool]) -> Scores:
    """A thumbnail of each page that is wanted, and zeros for the others."""
    looks = np.zeros((len(pdf), _THUMBNAIL, _THUMBNAIL, 3))
    for page in np.flatnonzero(wanted).tolist():
        drawn = pdf.draw(page, _THUMBNAIL, _THUMBNAIL)
        colours = np.frombuffer(drawn.content, np.uint8).reshape(drawn.height, drawn.width, 4)
        # The 1 gives a blank page a look too.
        ink = colours[..., :3] - colours[..., :3].mean() + 1
        looks[page, : drawn.height, : drawn.width] = ink
    return _unit_rows(looks.reshape(len(pdf), -1))


def _unit_rows(rows: Scores) -> Scores:
    units: Scores = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    return units
