"""Looking at a long game writes almost nothing, and what is slow can be stopped."""

import csv
import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit

from bandit_engine import UCB, Machines, new_game
from bandit_engine.blocks import Job
from bandit_engine.play.game import Game
from bandit_engine.play.game_record import GameRecord
from bandit_engine.rounds.agents import Agent
from bandit_engine.saved_games import SavedGame, game_bytes, game_packer, read_game
from bandit_engine.setups import Mode, Setup
from bandit_gui.game.playback import SPEEDS
from bandit_gui.play import long_work
from bandit_gui.widgets.stepwise import StepwiseDialog

ROUNDS, LITTLE = 5200, 3000
MEANS = np.linspace(0.1, 0.9, 10)


@pytest.fixture(scope="module")
def watched():
    game = new_game(MEANS, ["thompson"], rounds=ROUNDS, seed=1)
    game.seek(ROUNDS)
    return SavedGame(game, ROUNDS)


@pytest.fixture
def saved(watched, tmp_path):
    (path := tmp_path / "long.bandit").write_bytes(game_bytes(watched))
    return path


@pytest.fixture
def kept(watched, tmp_path):
    (folder := tmp_path / "home/kept games").mkdir(parents=True)
    (path := folder / "long.bandit").write_bytes(game_packer(watched, portable=False)())
    return path


def bytes_written(user, action):
    """A file that was replaced counts whole."""

    def files():
        paths = user.window.settings.home.rglob("*")
        paths = [path for path in paths if path.suffix in (".bandit", ".json")]
        return {(path, path.stat().st_ino): path.read_bytes() for path in paths}

    before = files()
    action()
    finish(user)
    assert user.play.files.keep()
    total = 0
    for file, new in files().items():
        old = before.get(file, b"")
        total += sum(a != b for a, b in zip(old, new, strict=False)) + abs(len(new) - len(old))
    return total


def finish(user):
    user.wait_until(lambda: not isinstance(user.dialog, StepwiseDialog))
    user.return_to_window()


def after_a_crash(user, launch):
    """A new window, with the files as they are now."""
    home = user.window.settings.home
    copy = shutil.copytree(home, home.with_name("copy"), ignore=shutil.ignore_patterns("*.lock"))
    user.window.shut_down()
    shutil.copytree(copy, home, dirs_exist_ok=True)
    again = launch()
    again.click("Bring it back")
    finish(again)
    return again


@pytest.mark.parametrize("kind", ["saved", "kept"])
def test_opening_and_stepping_write_almost_nothing_and_survive_a_crash(launch, request, kind):
    path, user = request.getfixturevalue(kind), launch()
    assert bytes_written(user, lambda: user.window.open_path(path)) < LITTLE
    assert user.round_text == "Round 5,200 of 5,200"
    for _ in range(3):
        assert 0 < bytes_written(user, lambda: user.press("Left")) < LITTLE
    assert after_a_crash(user, launch).round_text == "Round 5,197 of 5,200"


def test_a_place_is_not_offered_in_a_file_that_has_changed(launch, saved):
    user = launch(f"'{saved}'")
    user.press("Left")
    user.window.shut_down()
    saved.write_bytes(game_bytes(SavedGame(new_game(MEANS, ["ucb"], seed=2), 0)))
    assert launch().notice == ""


def test_a_game_whose_file_goes_is_kept_after_all(launch, saved):
    user = launch(f"'{saved}'")
    saved.unlink()
    assert user.play.files.keep()
    assert after_a_crash(user, launch).round_text == "Round 5,200 of 5,200"


def test_pulls_beside_a_large_log_write_little_and_survive_a_crash(launch, watched, tmp_path):
    game = Game(
        replace(watched.game.setup, mode=Mode.PRACTICE), [watched.game.agents[0].recording()]
    )
    game.pull(0)
    (path := tmp_path / "mine.bandit").write_bytes(game_bytes(SavedGame(game, 1)))
    user = launch(f"'{path}'")
    assert bytes_written(user, lambda: user.press("2")) > 400_000  # It is now a game of its own.
    for key in "345":
        assert bytes_written(user, lambda key=key: user.press(key)) < LITTLE
    user = after_a_crash(user, launch)
    assert user.game.person.recording().choices.tolist() == [0, 1, 2, 3, 4]
    for keys, pulls in (("", [0, 1, 2, 3, 4]), ("6", [0, 1, 2, 3, 4, 5])):
        for key in keys:
            user.press(key)
        assert user.play.files.keep()
        [path] = user.play.files.folder.glob("*.bandit")
        assert read_game(path).game.person.recording().choices.tolist() == pulls


def test_a_game_that_was_played_far_is_kept_with_its_shortcut(launch, monkeypatch):
    # A slow computer would keep it once more on the way.
    monkeypatch.setattr("bandit_gui.play.game_files._KEEP_WHILE_PLAYING_SECONDS", np.inf)
    user = launch(f"--mode watch --policy gradient --rounds {ROUNDS}")
    user.press("Right")
    user.play.files.keep()
    assert bytes_written(user, lambda: user.press("End")) < 20_000
    [path] = user.play.files.folder.glob("*.bandit")
    assert read_game(path).game.last_ready_round == ROUNDS


@pytest.mark.parametrize("mode", ["watch", "practice"])
def test_a_replay_is_not_kept_and_leaves_the_teachers_game_kept(launch, mode):
    student = GameRecord(Setup(Mode.DUEL, MEANS, ("ucb",), 3, 2), pulls=(0, 1, 2))
    user = launch(f"--mode {mode} --rounds 50")
    user.press(*["Right" if mode == "watch" else "1"] * 2)
    user.window.show_game(student)
    user.press("Left")
    user.play.files.keep()
    assert user.round_text == "Round 2 of 3"
    assert len(list(user.play.files.folder.glob("*.bandit"))) == 1
    assert after_a_crash(user, launch).round_text == "Round 2 of 50"


def test_a_game_on_the_command_line_is_read_once(launch, saved, monkeypatch):
    monkeypatch.setattr("bandit_gui.play.game_files.read_game", None)
    assert launch(f"'{saved}'").round_text == "Round 5,200 of 5,200"


def test_a_kept_game_is_saved_and_exported_whole_unless_stopped(launch, kept, watched, monkeypatch):
    monkeypatch.setattr(long_work, "_UNNOTICED_SECONDS", -1)
    user, folder = launch(f"'{kept}'"), kept.parents[2]
    user.press("Ctrl+S")
    user.type(user.dialog.findChild(QLineEdit, "fileNameEdit"), str(folder / "stopped.bandit"))
    user.dialog.accept()
    user.click("Stop")
    for title, name in (("Save the game…", "a.bandit"), ("Export the rounds as CSV…", "a.csv")):
        user.command(title)
        user.pick_file(folder / name)
        finish(user)
        assert user.notice == f"Saved {name}."
    assert not (folder / "stopped.bandit").exists()
    played = watched.game.agents[0].recording()
    np.testing.assert_equal(
        vars(read_game(folder / "a.bandit").game.agents[0].recorded), vars(played)
    )
    rows = list(csv.reader((folder / "a.csv").read_text("utf-8-sig").splitlines()))[1:]
    assert [(int(row[1]), int(row[2]) - 1) for row in rows] == list(enumerate(played.choices, 1))


def test_stop_while_the_file_is_written_leaves_the_old_one(launch, kept, saved, monkeypatch):
    monkeypatch.setattr(long_work, "_UNNOTICED_SECONDS", -1)
    monkeypatch.setattr("bandit_gui.widgets.stepwise._SLICE_SECONDS", -1)
    monkeypatch.setattr("bandit_gui.play.game_files._BYTES_A_STEP", 100)
    user, folder = launch(f"'{kept}'"), saved.parent
    user.press("Ctrl+S")
    user.type(user.dialog.findChild(QLineEdit, "fileNameEdit"), str(folder / "new.bandit"))
    user.dialog.accept()
    (folder / "new.bandit").write_bytes(b"old")
    user.wait_until(lambda: any(folder.glob(".*.part")))
    user.click("Stop")
    assert (folder / "new.bandit").read_bytes() == b"old"
    assert not any(folder.glob(".*.part")) and user.notice == ""


def stop_the_jump(user, monkeypatch, action):
    """With no time in a frame, the jump that `action` begins is certain to be still on."""
    with monkeypatch.context() as patch:
        patch.setattr("bandit_gui.game.playback._JUMPING_SECONDS", -1)
        patch.setattr("tests.gui.user.LONG_JUMP", 0)
        action()
        user.wait_until(lambda: user.play.play_controls.progress.isVisible())
        user.click("Stop")
    assert not user.play.controller.busy and user.game.played < ROUNDS


def jump_to_the_end(user):
    """An autosave on the way would leave so few rounds that only a note of them is kept."""
    with QSignalBlocker(user.play.files._timer):
        user.press("End")


def kept_game(user):
    user.window.shut_down()
    [path] = user.play.files.folder.glob("*.bandit")
    return read_game(path).game


@pytest.mark.parametrize("kind", ["saved", "kept"])
def test_a_game_with_no_shortcuts_is_played_again_once_and_can_be_stopped(
    launch, watched, request, monkeypatch, kind
):
    path, choices = request.getfixturevalue(kind), watched.game.agents[0].choices.tolist()
    path.write_bytes(game_packer(watched, portable=kind == "saved", shortcuts=False)())
    user = launch()
    if kind == "saved":
        stop_the_jump(user, monkeypatch, lambda: user.window.open_path(path))
    else:
        stop_the_jump(user, monkeypatch, lambda: user.click("Bring it back"))
    assert user.play.files.keep()
    assert read_game(path).game.agents[0].known_choices.tolist() == choices
    jump_to_the_end(user)
    game = kept_game(user)
    assert game.last_ready_round == ROUNDS and game.agents[0].choices.tolist() == choices


def test_a_mean_moves_in_a_game_that_had_no_shortcuts(launch, watched, saved):
    saved.write_bytes(game_packer(watched, portable=True, shortcuts=False)())
    user = launch(f"'{saved}'")
    user.press("Left", "Shift+Down")
    user.wait_until(lambda: user.game.setup.moved == (ROUNDS,))


def test_an_own_policy_joins_a_long_game_with_progress(launch, kept, tmp_path, monkeypatch):
    user = launch(f"'{kept}'")
    user.command("New policy…")
    stop_the_jump(user, monkeypatch, lambda: user.pick_file(tmp_path / "mine.py"))
    assert list(user.scores()) == ["Thompson", "mine.py"]
    jump_to_the_end(user)
    choices = user.game.agents[1].choices.tolist()
    game = kept_game(user)
    assert game.last_ready_round == ROUNDS and game.agents[1].choices.tolist() == choices


def test_the_replay_of_a_run_shows_progress_and_can_be_stopped(launch):
    user = launch()
    with user.workers_held():
        user.window.show_screen("lab")
        plot = user.window.lab.plot
        plot.open_run(Job(Machines([0.4, 0.6]), UCB(), 50, 1), 2)
        assert user.notice == "Replaying run 3 of UCB (α = 3): 0%…"
        user.click(user.window.notices.offer)
        assert user.notice == ""
    plot.open_run(Job(Machines([0.4, 0.6]), UCB(), 40, 1), 2)
    user.wait_until(lambda: user.window.current is user.play)
    assert user.game.setup.rounds == 40 and user.notice == ""


def test_playing_through_skipped_rounds_keeps_to_the_frames_time(launch, kept, monkeypatch):
    user = launch()
    user.window.open_path(kept)
    user.wait_until(lambda: user.game.round == ROUNDS)
    controller, now = user.play.controller, [0.0]
    controller.seek(1020)

    def slow_decide(agent, decide=Agent._decide):
        now[0] += 0.001
        return decide(agent)

    monkeypatch.setattr(Agent, "_decide", slow_decide)
    for module in ("playback", "navigator"):
        clock = SimpleNamespace(perf_counter=lambda: now[0])
        monkeypatch.setattr(f"bandit_gui.game.{module}.time", clock)
    controller.set_speed(SPEEDS.index(2000))
    controller.toggle_play()
    now[0] = 0.1  # So 200 rounds are due, and would take 0.2 s.
    controller._playback.tick()
    assert user.game.round > 1024 and 0.1 < now[0] < 0.13
    controller.pause()
