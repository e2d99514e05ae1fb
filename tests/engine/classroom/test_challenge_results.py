import csv
import json
import os
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.challenge import OPPONENTS, Challenge
from bandit_engine.classroom.gradebook import gradebook
from bandit_engine.classroom.gradebook_choices import GradebookChoices
from bandit_engine.classroom.kept_attempts import KeptAttempts
from bandit_engine.classroom.results_folder import read_folder
from bandit_engine.classroom.scores import RankBy
from bandit_engine.classroom.student_results import attempt_of, read_result, result_bytes
from bandit_engine.classroom.students import student_name
from bandit_engine.files.spreadsheets import csv_bytes
from bandit_engine.play.game import Game
from bandit_engine.play.game_record import game_from
from bandit_engine.world.machines import Machines
from bandit_engine.world.payouts import PAYOUTS, as_payout

SAMPLES = Path(__file__).parents[2] / "data/formats/challenge-v1"
ORIGINAL = (SAMPLES / "result-student-1.json").read_bytes()
NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
# These machines leave nothing to chance, so each score can be counted by eye.
CERTAIN = Challenge(Machines([0, 1]), 4, OPPONENTS[:1], 1)


def hand_in(path, name, means, order_seed, challenge=CERTAIN, minute=0):
    game = Game(challenge.setup(order_seed))
    for mean in means:
        game.pull(game.env.means_at(0).tolist().index(mean))
    game.resign()
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(result_bytes(attempt_of(game), name, NOON + timedelta(minutes=minute)))
    return game


def book_of(folder, by=RankBy.WINNINGS, choices=None):
    found = read_folder(folder)
    return gradebook(found, found.challenges()[0][0], by, choices)


def standings(book):
    return [(place.file, place.rank, place.counts, place.note) for place in book.places]


def reasons(book):
    return {each.file: each.reason for each in book.set_aside}


def test_version_1_results_still_read_the_same():
    # The best machine's mean is 0.9, so luck is winnings − (0.9 · rounds − regret).
    book = book_of(SAMPLES)
    assert [row[:7] for row in book.rows()[1:]] == [
        (1, "Student 1", 10, 0.4, -0.4, 12, ""),
        (2, "Student 2", 9, 0, -1.8, 12, ""),
        (None, "Student 3", 3, 1.1, -0.4, 5, "Resigned after 5 rounds"),
    ]
    assert book.set_aside == ()
    by_regret = book_of(SAMPLES, RankBy.REGRET).places
    assert [place.result.name[-1] for place in by_regret] == ["2", "1", "3"]


@given(
    payout=st.sampled_from([*map(as_payout, PAYOUTS)]),
    means=st.lists(st.sampled_from([0, 0.3, 0.7, 1]), max_size=20),
    order_seed=st.integers(0, 2**48),
    name=st.text(st.characters(categories=["L", "N", "P"]), min_size=1, max_size=20),
)
def test_a_result_replays_as_it_was_played(tmp_path_factory, payout, means, order_seed, name):
    path = tmp_path_factory.getbasetemp() / "round-trip.json"
    challenge = Challenge(Machines([0, 0.3, 0.7, 1], payout), 20, OPPONENTS[:1], 3)
    played = hand_in(path, name, means, order_seed, challenge).person
    result = read_result(path)
    assert (result.name, result.resigned) == (student_name(name), len(means) < 20)
    assert result.attempt.regret == pytest.approx(sum(1 - mean for mean in means), abs=1e-6)
    assert result.attempt.winnings == pytest.approx(played.rewards.sum(), abs=1e-6)
    replay = game_from(result.game_record())
    assert not replay.hidden and replay.person.rewards.tolist() == played.rewards.tolist()


def test_a_damaged_copy_is_refused_or_keeps_its_scores(tmp_path):
    rng, path, refused = random.Random(3), tmp_path / "damaged.json", 0
    copies = [ORIGINAL[:cut] for cut in range(len(ORIGINAL) - 1)]
    for at in range(len(ORIGINAL)):
        for damage in (b"", bytes([rng.randrange(256)]), bytes([rng.choice(b'0123456789"-e.')])):
            copies.append(ORIGINAL[:at] + damage + ORIGINAL[at + 1 :])
    for content in copies:
        path.write_bytes(content)
        try:
            result = read_result(path)
        except InputError:
            refused += 1
        else:
            assert (result.attempt.winnings, result.attempt.regret, result.rounds) == (10, 0.4, 12)
    assert refused > len(copies) * 0.7


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"winnings": 11}, "claims winnings of 11, but its pulls give 10"),
        ({"regret": 0}, "claims regret of 0, but its pulls give 0.4"),
        ({"winnings": float("nan")}, "damaged"),
        ({"winnings": 10**400}, "damaged|winnings"),
        ({"pulls": [2] * 12}, "changed after it was saved"),
        ({"pulls": [2] * 13}, "There are 13, in a challenge of 12 rounds"),
        ({"pulls": [0]}, "numbered 1 to 3"),
        ({"order_seed": -1}, "order_seed"),
        ({"challenge": "V7X0A-80Z74-53Q5P-6TZD7"}, "challenge: This code has a typo"),
        ({"name": " \u200b"}, "needs a name"),
        ({"name": "\ud800"}, "damaged"),
        ({"name": "x" * 81}, "at most 80"),
        ({"saved": "2026-03-02T10:16:00"}, "saved"),
        ({"version": 2}, "newer"),
        ({"format": "other"}, "not a challenge result"),
        ({"padding": "x" * 64_000}, "too large"),
    ],
)
def test_a_changed_file_is_set_aside_with_the_cause(tmp_path, change, cause):
    (tmp_path / "changed.json").write_text(json.dumps(json.loads(ORIGINAL) | change))
    (tmp_path / "whole.json").write_bytes(b"\xef\xbb\xbf" + ORIGINAL.replace(b"\n", b"\r\n"))
    with pytest.raises(InputError, match=cause):
        read_result(tmp_path / "changed.json")
    book = book_of(tmp_path)
    assert [place.file for place in book.places if place.counts] == ["whole.json"]
    assert list(reasons(book)) == ["changed.json"]


def test_ties_share_a_rank_and_resigning_gains_nothing(tmp_path):
    games = [[1, 1, 1, 0], [1, 1, 1, 1], [0, 1, 1, 1], [0, 0, 0, 0], [1, 1, 1], []]
    for number, means in enumerate(games, start=1):
        hand_in(tmp_path / f"{number}/result.json", f"Student {number}", means, number)
    for by in (RankBy.WINNINGS, RankBy.REGRET):
        ranking = [(place.rank, place.result.name[-1]) for place in book_of(tmp_path, by).places]
        assert ranking == [(1, "2"), (2, "1"), (2, "3"), (4, "4"), (None, "5"), (None, "6")]


def test_with_names_alone_a_second_game_may_be_a_namesakes_and_each_game_counts_once(tmp_path):
    hand_in(tmp_path / "one.json", "Student 1", [1, 0, 0, 0], 1)
    hand_in(tmp_path / "one (1).json", "Student 1", [1, 0, 0, 0], 1)
    hand_in(tmp_path / "again.json", "STUDENT  1", [1, 1, 1, 1], 2, minute=5)
    hand_in(tmp_path / "two.json", "Student 2", [1, 1, 0, 0], 3)
    hand_in(tmp_path / "lent.json", "Student 3", [1, 1, 0, 0], 3, minute=1)
    hand_in(tmp_path / "passed-on.json", "Student 4", [1, 1, 1, 1], 2, minute=6)
    other = Challenge(Machines([0, 1]), 4, OPPONENTS[:1], 2)
    hand_in(tmp_path / "other.json", "Student 1", [1, 1, 1, 1], 4, other, minute=-9)
    book = book_of(tmp_path)
    doubt = "This name has several rows: they may be one student's, or not"
    assert standings(book) == [
        ("again.json", 1, True, f"This game was also handed in by Student 4. {doubt}"),
        ("two.json", 2, True, "This game was also handed in by Student 3"),
        ("one.json", 3, True, f"The same game was handed in twice. {doubt}"),
        ("passed-on.json", None, False, "This game was also handed in by STUDENT 1"),
        ("lent.json", None, False, "This game was also handed in by Student 2"),
    ]
    why = reasons(book)
    assert why["one (1).json"] == "It is the same game as one.json."
    assert why["other.json"] == f"It is for another challenge, {other.code}."
    picked = gradebook(read_folder(tmp_path), other, RankBy.WINNINGS)
    assert [place.file for place in picked.places if place.game] == ["other.json"]
    assert len(picked.set_aside) == 6
    joined = book_of(tmp_path, choices={book.places[0].game.key: False})
    assert [place.file for place in joined.places if place.rank] == ["two.json", "one.json"]
    assert len(joined.places) == 4


@pytest.mark.parametrize("resigned_at", [-5, 5])
def test_a_resignation_gives_way_until_the_teacher_says_otherwise(tmp_path, resigned_at):
    hand_in(tmp_path / "short.json", "Student 1", [1, 1, 1], 1, minute=resigned_at)
    hand_in(tmp_path / "whole.json", "Student 1", [1, 1, 0, 0], 2)
    hand_in(tmp_path / "other.json", "Student 2", [1, 0, 0, 0], 3)
    book = book_of(tmp_path)
    which = "the latest" if resigned_at < 0 else "the latest finished one"
    assert standings(book) == [
        ("whole.json", 1, True, f"2 different games: {which} counts"),
        ("other.json", 2, True, ""),
    ]
    keys = {game.work.file: game.key for game in book.places[0].games}
    (tmp_path / "whole.json").rename(tmp_path / "renamed.json")
    swapped = book_of(tmp_path, choices={keys["whole.json"]: False, keys["short.json"]: True})
    assert [row[:3] for row in standings(swapped)] == [
        ("other.json", 1, True),
        ("short.json", None, True),
    ]
    namesakes = book_of(tmp_path, choices={keys["short.json"]: True})
    assert [row[:3] for row in standings(namesakes)] == [
        ("renamed.json", 1, True),
        ("other.json", 2, True),
        ("short.json", None, True),
    ]


def test_version_1_choices_still_apply(tmp_path):
    # The key's first part is from sha256sum, of ["V7X0A-…","22581279645327",[1,1,…]].
    path = tmp_path / "choices.json"
    counts = {"98a8b09d172bc36cf24b student 1": False}
    path.write_text(json.dumps({"format": "bandit-arcade-choices", "version": 1, "counts": counts}))
    GradebookChoices(path).choose({"from another window": True})
    book = book_of(SAMPLES, choices=GradebookChoices(path).counts())
    assert [place.author.name for place in book.places if not place.counts] == ["Student 1"]


@pytest.mark.parametrize("content", ["{", '{"format": "bandit-arcade-choices", "version": 2}'])
def test_choices_that_cannot_be_read_are_not_overwritten(tmp_path, content):
    (path := tmp_path / "choices.json").write_text(content)
    with pytest.raises(InputError, match=r"choices\.json"):
        GradebookChoices(path).choose({"a": True})
    assert path.read_text() == content


def test_files_set_aside_are_in_the_gradebook_with_their_names(tmp_path):
    def changed(**fields):
        return json.dumps(json.loads(ORIGINAL) | fields).encode()

    files = {
        "a.json": (changed(name='Zoë "Z"', winnings=11), 'Zoë "Z"', "claims winnings of 11"),
        "b.json": (changed(name="=1+1", version=2), "'=1+1", "newer"),
        "c.json": (ORIGINAL[:-30], "Student 1", "cut short"),
        "d.json": (b'{"name": "a package"}', "d", "not a challenge result"),
        "e.json": (changed(name=7), "e", "must be text"),
        "f.pdf": (b"%PDF\xff", "f", "not a challenge result or a lesson's answers"),
    }
    for file, (content, _, _) in files.items():
        (tmp_path / file).write_bytes(content)
    (tmp_path / "Thumbs.db").touch()
    book = gradebook(read_folder(tmp_path), None, RankBy.WINNINGS)
    rows = csv.DictReader(csv_bytes(book.rows()).decode("utf-8-sig").splitlines())
    rows = sorted(rows, key=lambda row: row["File"])
    for row, (file, (_, name, cause)) in zip(rows, files.items(), strict=True):
        assert (row["File"], row["Name"], row["Winnings"], row["Counts"]) == (file, name, "", "No")
        assert cause in row["Note"]


def test_attempts_kept_by_two_windows_are_all_there_once(tmp_path):
    first, second = (
        attempt_of(hand_in(tmp_path / "unused.json", "x", [1, 0], seed)) for seed in (1, 2)
    )
    one, other = KeptAttempts(tmp_path / "kept"), KeptAttempts(tmp_path / "kept")
    one.keep(first, NOON)
    other.keep(second, NOON + timedelta(hours=1))
    other.keep(first, NOON + timedelta(hours=2))
    (tmp_path / "kept/damaged.json").write_text("{")
    for kept in (one, other, KeptAttempts(tmp_path / "kept")):
        assert [result.attempt for result in kept.latest_first()] == [second, first]


def test_names_stay_text_in_the_gradebook(tmp_path):
    names = ["=1+1", "<b>x</b>", "../x", "学生, 一", "\u202eStudent\n1"]
    for number, name in enumerate(names):
        hand_in(tmp_path / f"{number}.json", name, [1] * (4 - number) + [0] * number, number)
    text = csv_bytes(book_of(tmp_path).rows()).decode("utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    assert [row["Name"] for row in rows] == ["'=1+1", "'<b>x</b>", "'../x", "学生, 一", "Student 1"]
    assert [float(row["Winnings"]) for row in rows] == [4, 3, 2, 1, 0]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Needs named pipes.")
def test_what_is_no_file_does_not_hold_up_the_rest(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to(tmp_path / "gone")
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    (tmp_path / "whole.json").write_bytes(ORIGINAL)
    book = book_of(tmp_path)
    assert [place.counts for place in book.places] == [True, False, False]
    assert list(reasons(book)) == ["link", "pipe"]


def test_a_missing_or_huge_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="gone: It cannot be opened"):
        read_folder(tmp_path / "gone")
    for number in range(5001):
        (tmp_path / str(number)).touch()
    with pytest.raises(InputError, match="more than 5,000 files"):
        read_folder(tmp_path)
