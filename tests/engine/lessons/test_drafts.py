import tomllib

import numpy as np
import pytest

from bandit_engine import what_if
from bandit_engine.base.errors import InputError
from bandit_engine.lab.experiment_files import classics, read_experiment, without_presentation
from bandit_engine.lessons import built_in_lessons, read_lesson
from bandit_engine.lessons.capturing import Capture, capture_experiment, capture_game
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.games import opening_game
from bandit_engine.lessons.own_lessons import LessonFile, OwnLessons
from bandit_engine.play.game import Game, new_game
from bandit_engine.saved_games import SavedGame
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.recorded import RecordedMachines
from bandit_engine.world.schema import read_world

BY_HAND = '''# For week 3.
format = "bandit-arcade-lesson"
version = 1
title = "Mine"  # Shorter?

# Stolen from last year.
[[steps]]
title = "One"
text = """
# Not a comment, and no header:
[[steps]]
"""  # Say this slowly.
# Pause here.

# Two is the hard one.
[[ steps ]]
title = "Two"
scene = "Coins"
text = 'It\\'

[[scenes]]
name = "coins"
kind = "game"
means = [
  0.4,  # The worse.
  0.6,
]
policies = ["ucb"]
rounds = 10

# Ask the back row.
[steps.question]
text = "How many?"
answer = 2
right = "Yes."
wrong = "No."
'''


def reread(tmp_path, draft):
    (path := tmp_path / "mine.toml").write_bytes(draft.encode())
    return read_lesson(path)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_comments_move_with_their_steps(line_end):
    draft = LessonDraft.decode(BY_HAND.replace("\n", line_end).encode("utf-8-sig"))
    draft = draft.with_step_moved(0, 1).with_field(1, "text", "New").with_title("Ours")
    text = draft.with_field(0, "show", ["truth"]).encode().decode()
    marks = "week 3", "Shorter", "hard one", "back row", "Stolen", "slowly", "Pause", "The worse"
    assert sorted(marks, key=text.index) == list(marks)
    assert text.count("\n") == text.count(line_end)
    two, one = tomllib.loads(text)["steps"]
    assert one == {"title": "One", "text": "New"}
    assert two["show"] == ["truth"] and two["question"]["answer"] == 2


@pytest.mark.parametrize(
    "text",
    ["", "\n\nx\n", "$\\beta$ '''", "a\\'", '"""\\', "\t\x7f\x01😀", "[[steps]]\n# b\n", "$x"],
)
def test_any_text_is_kept_as_typed(text):
    draft = LessonDraft.decode(
        LessonDraft.decode(BY_HAND.encode()).with_field(0, "text", text).encode()
    )
    assert draft.steps[0].fields["text"] == text and draft.titles == ["One", "Two"]


@pytest.mark.parametrize(
    "value",
    ['"""\n[[steps]]\n# Words."""', "'''\n[steps.task]\n\n# a\n'''", "[\n[1]\n# b\n]"],
)
def test_what_only_looks_like_a_header_or_a_comment_stays_in_its_value(value):
    one, two = f"[[steps]]\ntext = {value}", "# Second.\n[['steps']] # ]\ntitle = 'Two'"
    draft = LessonDraft.decode(LessonDraft.new("Mine").encode() + f"{one}\n{two}".encode())
    assert [step.text for step in draft.steps] == [one, two]


@pytest.mark.parametrize("rest", ["steps = [{title = 'One'}]", "scenes = []", "[steps]\na = 1"])
def test_tables_that_none_could_be_added_to_are_refused(rest):
    with pytest.raises(InputError, match="To edit it here"):
        LessonDraft.decode(LessonDraft.new("Mine").encode() + rest.encode())


def test_every_shipped_lesson_splits_and_joins_again():
    for path in built_in_lessons().values():
        joined = LessonDraft.decode(path.read_bytes()).encode().decode()
        assert tomllib.loads(joined) == tomllib.loads(path.read_text("utf-8")) | {"version": 3}


def test_a_scene_goes_with_its_last_step():
    draft = LessonDraft.decode(BY_HAND.encode())
    assert b"coins" in draft.without_step(0).encode()
    assert b"coins" not in draft.without_step(1).encode()


def test_a_long_lesson_has_a_title_for_each_step(tmp_path):
    draft = LessonDraft.new("Long")
    for _ in range(500):
        draft = draft.with_step(Capture("x" * 80))
    assert len({step.title for step in reread(tmp_path, draft).steps}) == 500
    with pytest.raises(InputError, match="1 to 500 steps"):
        draft.with_step(Capture("More"))


def _recorded():
    payouts = np.random.default_rng(1).normal(50, 9, (3, 4000))
    return RecordedMachines(list(payouts), ['a "b"', "{c}", "d\\e"], unit="kg")


def _edited():
    game = new_game([0.3, 0.5], ["thompson", "ucb"], seed=3)
    game.seek(40)
    what_if.change_payout(game, 0, 2, 1 - game.players[0].rewards[1])
    return game


def _orphaned_twin():
    game = new_game([0.4, 0.5], ["thompson", "thompson"], seed=3)
    game.remove_agent(0)
    return game


def _by_hand(mode, world, **more):
    game = Game(Setup(mode, world, ("thompson",), 500, 2**64 - 1, **more))
    for pull in range(250):
        game.pull(pull * pull % len(world))
    return game


GAMES = {
    "edited": (_edited, "saved"),
    "twin": (_orphaned_twin, "saved"),
    "data": (lambda: _by_hand(Mode.PRACTICE, _recorded(), shuffle=True, order_seed=0), "game"),
    "duel": (lambda: _by_hand(Mode.DUEL, read_world({"means": [0.125, 1e-05, 1 / 3]})), "game"),
    "many": (
        lambda: _by_hand(
            Mode.PRACTICE,
            read_world(
                {"means": [1.234 * i for i in range(50)], "payout": "gaussian", "drift": 0.5}
            ),
            run=7,
        ),
        "game",
    ),
}


@pytest.mark.parametrize("name", GAMES)
def test_a_captured_game_is_the_same_game(tmp_path, name):
    make, kind = GAMES[name]
    game = make()
    game.seek(game.last_round)
    capture = capture_game(SavedGame(game, game.round), ())
    [step] = reread(tmp_path, LessonDraft.new("Mine").with_step(capture)).steps
    again = opening_game(step.scene)
    again.seek(step.round)
    assert capture.scene["kind"] == kind and again.round == game.round
    assert again.env.means_at(5).tolist() == game.env.means_at(5).tolist()
    for ours, theirs in zip(game.players, again.players, strict=True):
        assert ours.choices.tolist() == theirs.choices.tolist()
        assert ours.rewards.tolist() == theirs.rewards.tolist()


def test_a_challenge_that_is_on_is_refused():
    game = Game(Setup(Mode.DUEL, [0.2, 0.8], ("ucb",), 10, 1, challenge="CODE"))
    with pytest.raises(InputError, match="secret"):
        capture_game(SavedGame(game, 0), ())


def test_every_classic_is_captured_whole():
    for path in classics().values():
        experiment = read_experiment(path)
        capture = capture_experiment(experiment, experiment.view, ["spread"])
        scene = LessonDraft.new("Mine").with_step(capture).step(0).scene
        assert without_presentation(scene.experiment) == without_presentation(experiment)
        assert scene.experiment.view is experiment.view and scene.spread


def test_another_programs_changes_are_taken_or_kept_clear_of(tmp_path):
    (path := tmp_path / "mine.toml").write_text(BY_HAND)
    file = LessonFile(path, OwnLessons(tmp_path / "home"))
    path.write_text(BY_HAND.replace("Mine", "Theirs"))
    assert file.take_outside_changes() and file.draft.title == "Theirs"
    file.change(file.draft.with_field(0, "text", "My words"))
    path.write_text("half = 'typed")
    assert "Another program has changed mine.toml" in file.save()
    assert path.read_text() == "half = 'typed"
    assert "My words" in (tmp_path / "home/lessons/mine.toml").read_text()
