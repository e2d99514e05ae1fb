"""Quitting asks about work that could not be kept, and about nothing else."""

import os
import shutil

import pytest
from PySide6.QtCore import QLockFile
from PySide6.QtWidgets import QLabel

from bandit_engine import Machines, read_experiment
from bandit_engine.arcade.ladder import RUNGS
from bandit_engine.arcade.record import LadderRecord
from bandit_engine.classroom.challenge import Challenge
from bandit_engine.classroom.student_results import read_result
from bandit_engine.policies import UCB
from bandit_engine.saved_games import read_game
from bandit_gui.services.preferences import Preferences
from bandit_gui.services.unsaved import declare_work
from tests.gui.failing_disk import CAUSES, spoil
from tests.tours import toured

PRACTICE = "--means 0.3 0.5 0.7 --rounds 100"
CODE = Challenge(Machines([0, 1]), 4, (UCB(),), 1).code


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture(params=toured(CAUSES))
def cause(request, monkeypatch, home):
    spoil(monkeypatch, home, request.param)
    return CAUSES[request.param]


def asked(user):
    """Tries to quit, and returns the names of what would be lost."""
    user.press("Ctrl+Q")
    assert user.window.isVisible()
    labels = user.dialog.findChildren(QLabel)
    return [each.text() for each in labels if each.property("role") == "heading"]


def edit_the_lab(user):
    user.press("Ctrl+3")
    user.type("Runs", "3")


def play_a_match(user, pulls=RUNGS[0].rounds):
    user.click("Opponents")
    user.click("Play against Dizzy Dice")
    user.press(*"1" * pulls)


def test_nothing_is_asked_when_all_was_kept(launch):
    user = launch("--mode duel --rounds 5")
    user.press("1", "Ctrl++")
    edit_the_lab(user)
    assert user.window.close() and user.dialog is None


def test_nothing_is_asked_of_somebody_who_only_looked(launch, cause):
    user = launch("--mode watch --rounds 20")
    user.press("End", "Ctrl+3", "PgDown", "Ctrl+2", "Ctrl+4")
    assert user.window.close()


def test_a_game_and_an_experiment_are_saved_elsewhere_one_by_one(launch, cause, tmp_path):
    user = launch(PRACTICE)
    user.press(*"123")
    edit_the_lab(user)
    experiment, game = sorted(asked(user))
    assert game == "Your game: Practice, round 3 of 100" and "Lab" in experiment
    words = user.all_words(user.dialog)
    assert words.count(cause) == 2 and "No such file" not in words
    assert str(tmp_path) not in words
    user.click(f"Save: {game}")
    user.pick_file(tmp_path / "mine.bandit")
    assert user.window.isVisible() and game not in user.all_words(user.dialog)
    user.click(f"Save: {experiment}")
    user.pick_file(tmp_path / "mine.toml")
    assert not user.window.isVisible() and read_experiment(tmp_path / "mine.toml").runs == 3
    assert list(read_game(tmp_path / "mine.bandit").game.person.recording().choices) == [0, 1, 2]


@pytest.mark.parametrize("answer", ["Return", "Esc", "cancelled save", "failed save"])
def test_only_the_one_button_drops_the_work(launch, monkeypatch, home, answer):
    spoil(monkeypatch, home)
    user = launch(PRACTICE)
    user.press("1")
    [game] = asked(user)
    if "save" in answer:
        user.click(f"Save: {game}")
    if answer == "failed save":
        user.pick_file(home / "mine.bandit")
        assert "No space left" in user.dialog.text()
    user.press("Return" if answer == "Return" else "Esc")
    assert user.window.isVisible() and asked(user) == [game]
    user.click("Quit without saving")
    assert not user.window.isVisible()


def test_what_was_saved_already_is_not_asked_about(launch, monkeypatch, home, tmp_path):
    spoil(monkeypatch, home)
    user = launch(PRACTICE)
    user.press("1", "Ctrl+S")
    user.pick_file(tmp_path / "mine.bandit")
    edit_the_lab(user)
    user.press("Ctrl+S")
    user.pick_file(tmp_path / "mine.toml")
    assert user.window.close()


def test_a_game_that_was_left_and_a_replaced_line_are_each_named(launch, monkeypatch, home):
    spoil(monkeypatch, home)
    user = launch(PRACTICE)
    user.press(*"1" * 8, "Home", "2")
    user.click("Watch")
    assert sorted(asked(user)) == [f"Your game: Practice, round {n} of 100" for n in (1, 8)]


def test_a_new_code_and_the_settings(launch, cause, tmp_path):
    user = launch()
    user.command("Set a challenge…")
    user.dialog.accept()
    user.return_to_window()
    code = user.dialog.code.text()
    user.click("Close")
    user.press("Ctrl++")
    assert asked(user) == [f"Your challenge code: {code}", "Your settings: the zoom"]
    assert cause in user.all_words(user.dialog)
    user.click(f"Save: Your challenge code: {code}")
    user.pick_file(tmp_path / "codes.txt")
    assert (tmp_path / "codes.txt").read_text().split() == [code]


def test_a_challenges_result(launch, cause, tmp_path):
    user = launch(f"--challenge {CODE}")
    user.press(*"1212")
    result = f"Your result in challenge {CODE}"
    assert result in asked(user)
    user.click(f"Save: {result}")
    user.type(user.dialog.name.edit, "Student 1")
    user.click("Save…")
    user.pick_file(tmp_path / "result.json")
    assert read_result(tmp_path / "result.json").attempt.pulls == (0, 1, 0, 1)
    user.click("Stay")
    assert result not in asked(user)


def test_the_ladders_record(launch, cause, tmp_path):
    play_a_match(user := launch())
    record = "Your record against the opponents"
    assert record in asked(user)
    user.click(f"Save: {record}")
    user.pick_file(tmp_path / "ladder.json")
    assert LadderRecord(tmp_path / "ladder.json").tally(RUNGS[0]).played == 1


def test_everything_is_kept_once_there_is_room_again(launch, monkeypatch, home):
    spoil(monkeypatch, home)
    user = launch(f"--challenge {CODE}")
    user.press(*"1212")
    play_a_match(user)
    user.window.settings.put_first("challenge_codes", CODE)
    edit_the_lab(user)
    assert len(asked(user)) == 6
    user.click("Stay")
    monkeypatch.undo()
    assert user.window.close()
    assert LadderRecord(home / "ladder.json").tally(RUNGS[0]).played == 1
    assert Preferences(home).values.challenge_codes == (CODE,)
    kept = "kept games/*.bandit", "kept results/*.json", "lab/*.json"
    assert [len(list(home.glob(pattern))) for pattern in kept] == [2, 1, 1]


def test_a_kept_game_is_still_offered_where_no_lock_can_be_made(launch, monkeypatch):
    class Refused(QLockFile):
        def tryLock(self, _):
            return False

        def error(self):
            return QLockFile.LockError.PermissionError

    user = launch(PRACTICE)
    user.press("1", "2", "Ctrl+Q")
    monkeypatch.setattr("bandit_gui.play.autosave_file.QLockFile", Refused)
    user = launch()
    user.click("Bring it back")
    assert user.round_text == "Round 2 of 100"


def test_a_part_that_fails_is_named_and_the_others_are_kept(launch, home, capsys):
    user = launch(PRACTICE)
    declare_work(user.play, lambda: 1 / 0)
    edit_the_lab(user)
    assert asked(user) == ["Some of your work"] and list(home.glob("lab/*.json"))
    assert "ZeroDivisionError" in capsys.readouterr().err
    user.click("Quit without saving")
    assert not user.window.isVisible()


class Session:
    cancelled = False

    def allowsInteraction(self):
        return True

    def cancel(self):
        self.cancelled = True


def test_logging_out_keeps_all_and_is_called_off_only_for_what_is_not(launch, monkeypatch, home):
    user = launch(PRACTICE)
    user.press("1")
    user.window.end_session(session := Session())
    assert not session.cancelled and len(list(home.glob("kept games/*.bandit"))) == 1
    spoil(monkeypatch, home)
    user.press("2")
    user.window.end_session(session)
    assert session.cancelled and "round 2 of 100" in user.all_words(user.dialog)


@pytest.fixture
def crash_on_pull(home, tmp_path):
    """Pulls, and returns a copy of the home as it is while the reels still turn."""

    def pull(user):
        before = user.play.controller.snapshot
        user.play.controller.pull(0)
        assert user.play.controller.snapshot is before
        return shutil.copytree(home, tmp_path / "crashed", ignore=shutil.ignore_patterns("*.lock"))

    return pull


def pulls_kept(home):
    return [read_game(path).game.person.length for path in home.glob("kept games/*.bandit")]


def test_a_match_is_recorded_and_kept_before_its_last_reels_stop(launch, crash_on_pull):
    play_a_match(user := launch(), RUNGS[0].rounds - 1)
    crashed = crash_on_pull(user)
    assert LadderRecord(crashed / "ladder.json").tally(RUNGS[0]).finished == 1
    assert pulls_kept(crashed) == [RUNGS[0].rounds]


def test_so_is_a_challenge(launch, crash_on_pull):
    user = launch(f"--challenge {CODE}")
    user.press(*"222")
    [result] = (crashed := crash_on_pull(user)).glob("kept results/*.json")
    assert read_result(result).attempt.pulls == (1, 1, 1, 0) and pulls_kept(crashed) == [4]


@pytest.mark.parametrize("mode", ["duel", "practice"])
def test_so_is_any_other_game(launch, crash_on_pull, mode):
    user = launch(f"--mode {mode} --rounds 3")
    user.press("1", "2")
    assert pulls_kept(crash_on_pull(user)) == [3]


def test_a_match_that_missed_the_record_counts_at_the_next_launch(launch, home):
    play_a_match(user := launch(None), 3)
    begun = (home / "ladder.json").read_bytes()
    user.press(*"1" * (RUNGS[0].rounds - 3))
    assert user.window.close()
    (home / "ladder.json").write_bytes(begun)
    launch(None)
    assert LadderRecord(home / "ladder.json").tally(RUNGS[0]).finished == 1


def test_a_launch_clears_away_the_drafts_of_a_crash(launch, home, tmp_path):
    user = launch(PRACTICE)
    (tmp_path / "papers").mkdir()
    user.press("1", "Ctrl+S")
    user.pick_file(tmp_path / "papers/mine.bandit")
    assert user.window.close()
    for folder in (home, home / "kept games", tmp_path / "papers"):
        (draft := folder / ".0123456789abcdef.part").write_text("half")
        os.utime(draft, (1e9, 1e9))
    launch().wait_until(lambda: not list(tmp_path.rglob("*.part")))
    assert (tmp_path / "papers/mine.bandit").exists()
