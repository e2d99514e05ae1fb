"""The projector view, the scale, remembered settings, and use without a mouse or without sight."""

import sys

import pytest
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication

from bandit_gui.widgets.look import apply_look, look
from bandit_gui.widgets.tab_order import tab_stops
from tests.tours import toured

SCREENS = ["Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4"]


def test_the_projector_view_has_its_own_look_and_panels(launch):
    user = launch("--mode watch")
    user.press("F11")
    assert user.window.isFullScreen() and look().theme_name == "contrast" and look().line_weight > 1
    assert not user.play.scoreboard.isVisible()
    user.command("Regret chart")
    user.press("PgDown", "PgDown", "PgUp")
    assert user.round_text == "Round 1 of 300" and not user.play.regret.isVisible()
    user.press("Esc")
    assert not user.window.isFullScreen() and look().theme_name == "dark"
    assert user.play.scoreboard.isVisible() and user.play.regret.isVisible()
    user.press("F11")
    assert not user.play.regret.isVisible()


def test_the_whole_interface_scales(launch):
    user = launch(size=(1920, 1080))
    parts = (user.play.new_game, user.play.play_controls.play, user.play.scoreboard.ledger.rows[0])
    before = [part.height() for part in parts]
    user.press(*["Ctrl++"] * 3)
    user.return_to_window()
    assert [part.height() for part in parts] == pytest.approx([1.5 * h for h in before], abs=3)
    user.press("Ctrl+0")
    assert look().zoom == 1


def test_theme_scale_motion_and_layout_are_remembered(launch, tmp_path):
    user = launch(size=(700, 500))
    for title in ("Light theme", "Smaller", "Motion", "Timeline"):
        user.command(title)
    user.press("1")
    assert not user.machines[0].spinning
    user.window.close()
    user = launch(size=None)
    assert (look().theme_name, look().zoom, look().motion) == ("light", 0.9, False)
    assert not user.play.play_controls.timeline.isVisible() and user.window.width() == 700


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\x00",
        b"[1]",
        b'{"zoom": 1e9}',
        b'{"theme": "gone", "geometry": "AAAA"}',
        b"[" * 10**5,
    ],
    ids=range(6),
)
def test_damaged_settings_never_stop_a_launch(launch, tmp_path, content):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/settings.json").write_bytes(content)
    assert launch().round_text == "Round 0 of 300" and (look().theme_name, look().zoom) == (
        "dark",
        1,
    )


def test_the_version_1_settings_still_open(launch, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/settings.json").write_text(
        '{"format": "bandit-arcade-settings", "version": 1, "theme": "contrast", "zoom": 0.8,'
        '"motion": false, "geometry": "", "hidden_panels": ["Scoreboard"],'
        '"hidden_projector_panels": [], "recent_games": ["old.bandit"]}'
    )
    user = launch()
    assert (look().theme_name, look().zoom, look().motion) == ("contrast", 0.8, False)
    assert not user.play.scoreboard.isVisible()
    assert user.window.settings.values.recent_games == ("old.bandit",)


@pytest.mark.parametrize(
    "keys",
    toured([*([key] for key in SCREENS), ["Ctrl+N"], ["Right", "W"], ["B"]], ["Ctrl+N"], ["B"]),
    ids=str,
)
def test_tab_visits_every_control_in_reading_order_and_each_has_a_name(launch, keys):
    user = launch("--mode watch")
    user.press(*keys)
    stops = [widget for widget in tab_stops(user.front) if widget.isEnabled()]
    for widget in stops:
        assert QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name), widget
    stops[0].setFocus()
    visited = []
    for _ in stops:
        visited.append(QApplication.focusWidget())
        user.press("Tab")
    assert visited == stops


def test_a_pull_and_a_result_are_announced(launch, monkeypatch):
    said = []
    monkeypatch.setattr(
        QAccessible, "updateAccessibility", lambda event: said.append(event.message())
    )
    user = launch("--mode duel --means 1 1 --rounds 1 --policy greedy")
    user.press("2")
    result = "A tie: You and Greedy\nYou and Greedy played equally well."
    assert {"Round 1: machine 2 paid 1.", result} <= set(said)


def test_a_plot_has_its_numbers_as_a_table(launch):
    user = launch("--means 0 1")
    user.press(*"121")
    user.click(user.play.regret.export)
    user.choose("Show the numbers")
    assert list(user.dialog.table.rows) == [("Round", "You"), (0, 0), (1, 1), (2, 1), (3, 2)]


def test_f1_lists_the_keys_of_the_menus_and_no_key_has_two_meanings(launch):
    user = launch()
    for screen in SCREENS[::-1]:
        user.press(screen, "F1")
        rows = user.dialog.table.rows
        keys = [key for _, _, text in rows[1:] for key in text.split()]
        assert len(keys) == len(set(keys))
        user.press("Esc")
    assert ("Game", "New game", "⌘N" if sys.platform == "darwin" else "Ctrl+N") in rows


def test_the_projector_view_restyles_the_window_only_once(launch, monkeypatch):
    user, applied = launch(size=(700, 500)), []

    def note(new):
        applied.append(new)
        apply_look(new)

    monkeypatch.setattr("bandit_gui.shell.display.apply_look", note)
    user.press("F11")
    user.wait_until(lambda: user.window.size() == user.window.screen().size())
    user.window.display.apply()
    assert applied == [look()] and look().theme_name == "contrast"
