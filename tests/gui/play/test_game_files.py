import csv
import subprocess
import sys
import textwrap

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from bandit_engine.lab.experiment_files import classics
from bandit_gui.shell.launch import main

GAME = "--means 0.3 0.7 --policy thompson --rounds 50"


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))
    user.return_to_window()


def disk_full(descriptor):
    raise OSError(28, "No space left on device")


def test_save_then_open_by_every_route(launch, tmp_path):
    user = launch(GAME)
    user.press(*"121122", "W")
    user.click("Play it out")
    user.press("Left", "Left", "F", "Ctrl+S")
    user.pick_file(tmp_path / "my game")
    path = tmp_path / "my game.bandit"

    def view(user):
        user.wait_until(lambda: not user.play.controller.busy)
        machines = [machine.accessibleDescription() for machine in user.machines]
        return user.round_text, user.scores(), machines, user.play.about.text()

    expected = view(user)
    assert view(launch(f"'{path}'")) == expected
    user = launch()
    user.press("Ctrl+O")
    user.pick_file(path)
    assert view(user) == expected
    user = launch()
    drop(user, path)
    assert view(user) == expected
    user = launch()
    user.press("Ctrl+Shift+O")
    user.choose("my game.bandit")
    assert view(user) == expected


def test_a_dropped_file_goes_to_its_screen_and_code_is_not_run(launch, tmp_path):
    user = launch()
    drop(user, classics()["greedy-gets-stuck"])
    assert user.window.lab.isVisible() and user.window.lab.title.text() == "Greedy gets stuck"
    (tmp_path / "policy.py").write_text("raise SystemExit")
    drop(user, tmp_path / "policy.py")
    assert "never runs code" in user.dialog.text()


def test_a_foreign_file_leaves_the_game_as_it_was(launch, tmp_path, capsys):
    (tmp_path / "notes.bandit").write_text("hello")
    user = launch(GAME)
    user.press("1", "Ctrl+O")
    user.pick_file(tmp_path / "notes.bandit")
    assert "not a saved game" in user.dialog.text() and user.round_text == "Round 1 of 50"
    with pytest.raises(SystemExit, match="2"):
        main([str(tmp_path / "notes.bandit")])
    assert "notes.bandit: It is not a saved game" in capsys.readouterr().err


def test_the_rounds_as_csv(launch, tmp_path):
    user = launch("--means 0 1 --policy greedy")
    user.press(*"121")
    user.command("Export the rounds as CSV…")
    user.pick_file(tmp_path / "rounds.csv")
    rows = list(csv.reader((tmp_path / "rounds.csv").read_text("utf-8-sig").splitlines()))
    assert rows[3] == ["You", "3", "1", "", "0.0", "1.0", "2.0"] and len(rows) == 7


def test_a_duel_cannot_be_saved_but_survives_a_quit_still_hidden(launch):
    user = launch("--mode duel --rounds 5")
    user.press("1", "2", "Ctrl+S")
    assert user.dialog is None
    user.press("Ctrl+Q")
    user = launch()
    assert user.dialog is None and user.notice.endswith("Duel, 5 machines, round 2 of 5.")
    user.click("Bring it back")
    assert user.play.about.text() == "Hidden machines"
    user.press(*"345")
    assert user.play.result.isVisible()


def test_a_process_killed_mid_game_is_recovered(launch, tmp_path):
    script = """
        import sys
        from pathlib import Path
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication
        from bandit_gui.shell import app
        from bandit_gui.shell import launch

        application = QApplication([])
        app.prepare(application)
        window = app.open_window(launch.read_request(["--means", "0", "1"]), Path(sys.argv[1]))
        for machine in (1, 1, 0):
            window.play.machines_panel.rows.machines[machine].click()
        application.exec()
    """
    kept = tmp_path / "home/kept games"
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(script), kept.parent]) as other:
        try:
            user = launch()
            user.wait_until(lambda: list(kept.glob("*.bandit")))
            assert launch().notice == ""  # It is still another window's game.
        finally:
            other.kill()
    user = launch()
    user.click("Bring it back")
    assert user.scores() == {"You": ("2", "1.0", "0.0")}


def test_two_windows_keep_their_games_apart(launch, tmp_path):
    for pulls in ("1", "22"):
        user = launch(GAME)
        user.press(*pulls)
    kept = tmp_path / "home/kept games"
    user.wait_until(lambda: len(list(kept.glob("*.bandit"))) == 2)
    assert launch().notice == ""


def test_a_new_game_does_not_destroy_a_played_one(launch):
    user = launch(GAME)
    user.press(*"121", "Ctrl+N", "Return")
    assert user.round_text == "Round 0 of 50" and "kept" in user.notice
    assert launch().notice.endswith("round 3 of 50.")
    user.window.activateWindow()
    user.click("Bring it back")
    assert user.round_text == "Round 3 of 50"


def test_a_full_disk_is_told_and_loses_nothing(launch, tmp_path, monkeypatch):
    user = launch(GAME)
    (tmp_path / "old.bandit").write_bytes(b"old")
    monkeypatch.setattr("os.fsync", disk_full)
    user.press("1")
    user.wait_until(lambda: "would not survive a crash" in user.notice)
    user.press("Ctrl+S")
    user.dialog.setOption(user.dialog.Option.DontConfirmOverwrite)
    user.pick_file(tmp_path / "old.bandit")
    assert (
        "No space left" in user.dialog.text() and (tmp_path / "old.bandit").read_bytes() == b"old"
    )
    user.dialog.accept()
    assert not user.window.close() and "No space left" in user.all_words(user.dialog)


@pytest.mark.tour
def test_a_students_policy_from_template_to_watch_duel_and_lab(launch, tmp_path):
    user, path = (
        launch("--mode watch --means 0 1 --rounds 20 --policy greedy"),
        tmp_path / "mine.py",
    )
    user.press("End")
    user.command("New policy…")
    user.pick_file(path)
    user.wait_until(lambda: user.scores().get("mine.py") == ("19", "1.0", "0.0"))

    template = path.read_text("utf-8")
    path.write_text(template.replace("total / pulls + bonus", "self.avarages"), "utf-8")
    user.press("Ctrl+R")
    user.wait_until(lambda: user.dialog)
    assert "mine.py, line 21: AttributeError" in user.dialog.text()
    user.dialog.accept()
    user.return_to_window()

    path.write_text(template.replace("total / pulls + bonus", "-total / pulls"), "utf-8")
    user.press("Ctrl+R")
    user.wait_until(lambda: user.scores().get("mine.py") == ("1", "19.0", "0.0"))
    user.click("mine.py")
    user.press("Left")
    assert "score −1.000" in user.machines[1].accessibleDescription()

    user.click("Duel")
    user.wait_until(lambda: user.game.hidden)
    user.press(*"1" * 20)
    assert user.play.result.ledger.rows[2].entry.cells[-1] == "1"
    user.click("Replay")
    assert user.scores()["mine.py"] == ("1", "19.0", "0.0")

    user.press("Ctrl+3")
    user.type("Runs", "10")
    user.click("+ Add a policy")
    user.choose("mine.py")
    user.wait_until(lambda: user.window.lab.plot.runner.done)
    assert (
        user.window.lab.plot.exportable()
        and user.window.lab.plot.view.chart.lines[-1].label == "mine.py"
    )


def test_recent_games_opens_before_there_are_any(launch):
    launch().press("Ctrl+Shift+O")
    menu = QApplication.activePopupWidget()
    assert [(each.text(), each.isEnabled()) for each in menu.actions()] == [
        ("All kept games…\t", False)
    ]
    menu.close()
