"""What a slide opens on, and the editor's strip that sets it."""

import tomllib

import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.lessons import read_lesson
from bandit_engine.lessons.capturing import capture_game
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.play.game import Game
from bandit_engine.saved_games import SavedGame
from bandit_engine.setups import Mode, Setup
from tests.gui.learn.test_live_slides import WATCHED, own
from tests.gui.learn.test_slides import opened
from tests.tours import toured

PULLS = (1, 1, 0, 2, 2, 2, 0, 1)
QUESTION = {"text": "Best?", "answer": 3, "wrong": "No."}


def played(mode=Mode.PRACTICE, rounds=20, at=8, **more):
    game = Game(
        Setup(mode, [0.2, 0.5, 0.7], ("ucb",) if mode is Mode.DUEL else (), rounds, 1, **more)
    )
    for machine in PULLS:
        game.pull(machine)
    return LessonDraft.new("Talk").with_step(capture_game(SavedGame(game, at), ()))


def walk(slide):
    """The round and the pulls at each beat, which Back must retrace."""

    def seen():
        slide.stage.show_beat(slide.frames[slide.beat_index].beat, playing=False)
        return slide.stage.controller.snapshot.round, slide.stage.controller.pulls

    states = [seen()]
    while slide.beat_index + 1 < slide.beat_count:
        slide.forward()
        states.append(seen())
    for state in reversed(states[:-1]):
        slide.back()
        assert seen() == state
    return states


@pytest.mark.parametrize(
    ("draft", "rounds"),
    [
        (played, [0, 1, 2, 3, 8]),
        (lambda: played(Mode.DUEL), [0, 1, 2, 3, 8]),
        (lambda: played(Mode.DUEL, rounds=8), [0, 1, 2, 3, 8]),
        (lambda: played(at=6), [6, 7, 8]),
        (lambda: played().with_field(0, "question", QUESTION), [0, 1, 2, 3, 8, 8]),
    ],
    ids=["practice", "duel", "finished duel", "wound back", "question"],
)
def test_a_game_played_by_hand_is_replayed_with_no_pull_shown_early(slide, tmp_path, draft, rounds):
    (path := tmp_path / "talk.toml").write_bytes(draft().encode())
    slide.open(read_lesson(path), 0)
    assert walk(slide) == [(n, PULLS[:n]) for n in rounds]


def test_a_packed_game_is_replayed_too(slide, tmp_path):
    (path := tmp_path / "talk.toml").write_bytes(played(person="Ada").encode())
    slide.open(read_lesson(path), 0)
    assert slide.step.scene.packed and [n for n, _ in walk(slide)] == [0, 1, 2, 3, 8]


def test_an_opening_is_checked_as_a_beat_is(tmp_path):
    with pytest.raises(InputError, match="opening: round: This game has rounds 0 to 500"):
        own(tmp_path, WATCHED, "opening = { round = 501 }")
    with pytest.raises(InputError, match="cannot open on its answer"):
        own(tmp_path, WATCHED, "opening = { answer = true }")


def editing(launch, tmp_path, steps="", draft=None):
    user, path = opened(launch, tmp_path, steps or '[[steps]]\ntitle = "A"')
    if draft:
        path.write_bytes(draft.encode())
    user.window.learn.lecturing.edit(path)
    user.return_to_window()
    editor = user.window.learn.editor

    def click(*names):
        for name in names:
            user.click(name)
            user.wait_until(lambda: not editor.busy)
        return tomllib.loads(path.read_text("utf-8"))["steps"][0]

    user.wait_until(lambda: not editor.busy)
    return user, editor.preview, click


BACK, ON = "Move the game back", "Move the game on"


@pytest.mark.parametrize("mode", toured([Mode.PRACTICE, Mode.DUEL], Mode.DUEL))
def test_the_opening_and_the_beats_of_a_game_played_by_hand_are_shown(launch, tmp_path, mode):
    user, preview, click = editing(launch, tmp_path, draft=played(mode))
    assert preview.strip.round.text() == "Round 8"
    click(*[BACK] * 6, "Open here", ON, ON, "Add beat", *[ON] * 4, "Add beat")
    user.click("Present")
    assert walk(user.window.learn.presentation.slide) == [(n, PULLS[:n]) for n in (2, 4, 8)]


def test_a_game_played_by_hand_can_open_on_its_ending(launch, tmp_path):
    user, _, click = editing(launch, tmp_path, draft=played())
    assert "opening" not in click("Open here")
    user.click("Present")
    assert walk(user.window.learn.presentation.slide) == [(8, PULLS)]


def test_the_opening_has_its_lines_and_beats_that_it_makes_idle_go(launch, tmp_path):
    step = '[[steps]]\ntitle = "A"\nscene = "agent"\nround = 9\ntext = "- a\\n- b"\n'
    user, _, click = editing(launch, tmp_path, step + "beats = [{round = 7}]")
    saved = click("One line fewer", "One line fewer", "Open here")
    assert saved["opening"] == {"lines": 0, "round": 7} and "beats" not in saved
    user.click("Present")
    frames = user.window.learn.presentation.slide.frames
    assert [(each.beat.lines, each.beat.round) for each in frames] == [
        (0, 7), (1, 7), (2, 7), (2, 17), (2, 400),
    ]  # fmt: skip


def test_the_strip_numbers_rounds_as_the_slide_does(launch, tmp_path):
    step = '[[steps]]\ntitle = "A"\nscene = "agent"\nround = 12\nshow = ["inside"]'
    user, preview, click = editing(launch, tmp_path, step)
    for place, words in enumerate(
        ["13: score", "13: choose", "13: pay", "13: update", "14: score"]
    ):
        if place:
            click(ON, "Add beat")
            assert preview.strip.beats.currentText() == f"{place}.  round {words.replace(':', ',')}"
        assert preview.strip.round.text() == f"Round {words}"
        assert f"Inside round {words}" in user.all_words(preview.slide)


@pytest.mark.parametrize("chip", ["Why", "Truth"])
def test_the_preview_stays_on_the_chosen_beat_when_a_part_is_switched(launch, tmp_path, chip):
    step = '[[steps]]\ntitle = "A"\nscene = "agent"\nround = 12\nbeats = [{round = 20}]'
    _, preview, click = editing(launch, tmp_path, step)
    click(chip)
    assert preview.strip.beats.currentText() == "1.  round 20"
    assert preview.slide.stage.controller.snapshot.round == 20
    assert preview.slide.beat().truth == (chip == "Truth")
