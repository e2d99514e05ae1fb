"""The largest inputs that the manual allows. Each writes the file at `path`."""

from datetime import UTC, datetime
from itertools import islice

import numpy as np

from bandit_engine import House, Machines, new_game
from bandit_engine.base import limits
from bandit_engine.base.resources import RESOURCES
from bandit_engine.classroom.challenge import OPPONENTS, Challenge
from bandit_engine.classroom.student_results import attempt_of, result_bytes
from bandit_engine.files.pdfs import Pdf
from bandit_engine.lessons.pdf_lectures import lecture_from
from bandit_engine.play.game import Game
from bandit_engine.saved_games import SavedGame, game_bytes
from bandit_engine.world.changing import ChangingMachines
from benchmarks.long_games import LARGEST
from benchmarks.slides import write_deck
from tests.engine.classroom.test_homework import answers
from tests.engine.classroom.test_tournament_entries import always, zipped

STUDENTS, STEPS = 1000, 500
ENTRIES = 200  # Each is played in a process of its own.
ROUNDS = limits.GAME_ROUNDS.most
MEANS = np.linspace(0.1, 0.9, limits.GAME_MACHINES.most).round(3)


def _write_game(path, machines, policies):
    game = new_game(machines, policies, rounds=ROUNDS, seed=1)
    game.seek(ROUNDS)
    path.write_bytes(game_bytes(SavedGame(game, ROUNDS)))


def largest_game(path):
    _write_game(path, MEANS, LARGEST)


def drifting_game(path):
    _write_game(path, ChangingMachines(MEANS, drift=0.001), ["ucb", *["greedy"] * 5])


def house_game(path):
    _write_game(path, House("twin"), ["ucb"])


def _students():
    """With names as varied as a class's, since like names are compared for typing slips."""
    dice = np.random.default_rng(1)
    syllables = [consonant + vowel for consonant in "bdfhklmnprstvz" for vowel in "aeiou"]
    for number in range(STUDENTS):
        names = ("".join(dice.choice(syllables, length)).title() for length in (2, 3))
        yield " ".join(names), str(40_000 + number)


def hand_ins(path):
    """From each student, a lesson's answers and a challenge of 100 rounds."""
    challenge = Challenge(Machines([0.3, 0.5]), 100, OPPONENTS[:1], 1, "Week 1")
    dice, files = np.random.default_rng(1), {}
    for seed, (name, number) in enumerate(_students()):
        game = Game(challenge.setup(seed))
        for machine in dice.integers(2, size=challenge.rounds).tolist():
            game.pull(machine)
        when = datetime(2026, 3, 1, tzinfo=UTC)
        files[f"{name}/result.json"] = result_bytes(attempt_of(game), name, when, number)
        files[f"{name}/answers.json"] = answers(name, number)
    zipped(path, files)


def site_gradebook(path):
    """Moodle's, with every tenth student under another name and no number."""
    rows = [
        f"{name.replace(' ', 'x,')},,{number}@example.org,-"
        if number.endswith("0")
        else f"{name.replace(' ', ',')},{number},{number}@example.org,-"
        for name, number in _students()
    ]
    path.write_text("\n".join(["First name,Last name,ID number,Email address,Essay (Real)", *rows]))


def entries(path):
    students = islice(_students(), ENTRIES)
    zipped(path, {f"{name}/policy.py": always(int(n) % 3) for name, n in students})


def most_entries(path):
    policies = [f"{name}/{kind}.py" for name, _ in _students() for kind in ("first", "second")]
    zipped(path, {name: always(n % 3) + f"# {n}\n" for n, name in enumerate(policies)})


def full_table(path):
    """The most payouts, with a column for each machine."""
    payouts = np.random.default_rng(1).integers(1000, size=(200_000, 50))
    header = ",".join(f"Shop {n}" for n in range(50))
    np.savetxt(path, payouts, "%d", ",", header=header, comments="")


def long_table(path):
    dice, rows = np.random.default_rng(1), 2_000_000
    shops, spent = dice.integers(50, size=rows).tolist(), dice.normal(300, 50, rows).tolist()
    path.write_text("\n".join(["shop,spent", *map("S{},{:.4f}".format, shops, spent)]))


def wide_table(path, rows=20_000, columns=199):
    """With the constant, it has the most features."""
    features = np.random.default_rng(1).normal(size=(rows, columns))
    header = ",".join([*(f"x{n}" for n in range(columns)), "label"])
    cells = np.column_stack([features, features[:, :3].argmax(axis=1)])
    np.savetxt(path, cells, "%.4g", ",", header=header, comments="")


def longest_lesson(path):
    """The first class's steps, over and over."""
    head, *steps = (RESOURCES / "lessons/first-class.toml").read_text("utf-8").split("[[steps]]")
    repeated = [
        steps[n % len(steps)].replace('title = "', f'title = "{n + 1}. ', 1) for n in range(STEPS)
    ]
    path.write_text("[[steps]]".join([head, *repeated]), "utf-8")


def largest_deck(path):
    write_deck(path, photo_side=180, pages=400)


def deck_lecture(path):
    largest_deck(deck := path.with_suffix(".pdf"))
    path.write_bytes(lecture_from(Pdf.read(deck), deck.name).encode())


def changed_deck(path):
    write_deck(path, photo_side=179, pages=400)
