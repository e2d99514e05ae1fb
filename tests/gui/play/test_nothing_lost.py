import pytest
from PySide6.QtWidgets import QApplication

from bandit_engine.saved_games import read_game
from bandit_gui.forms.machines_choice import Source
from bandit_gui.services.preferences import Preferences

PRACTICE = "--means 0.3 0.5 0.7 --rounds 100"


def kept(user):
    """Each kept game's pulls as keys, from the disk as a crash would leave it."""
    user.play.files.keep()
    games = [read_game(path).game for path in user.play.files.folder.glob("*.bandit")]
    return sorted(
        "".join(str(choice + 1) for choice in game.players[0].recording().choices) for game in games
    )


def menu_titles():
    return [action.text().strip() for action in QApplication.activePopupWidget().actions()]


def what_if(user):
    user.press("W")
    user.click("Play it out")
    user.wait_until(lambda: not user.play.controller.busy)


def test_fifty_rounds_outlive_home_a_digit_and_a_quit(launch):
    user = launch(PRACTICE)
    user.press(*"12" * 25, "Home", "3", "Ctrl+Q")
    user = launch()
    assert user.notice.endswith("round 1 of 100.")
    user.press("Ctrl+Shift+O")
    [title] = [title for title in menu_titles() if title.endswith("round 50 of 100")]
    user.choose(title)
    assert user.round_text == "Round 50 of 100" and kept(user) == ["12" * 25, "3"]


def test_undo_and_second_thoughts_leave_no_litter(launch):
    user = launch(PRACTICE)
    user.press(*"1" * 8, "Home", "2")
    assert kept(user) == ["1" * 8, "2"]
    user.press("Ctrl+Z")
    assert kept(user) == ["1" * 8]
    user.press("End", "Left", "2", "Left", "3", "Left", "Left", "2")
    assert kept(user) == ["11111113", "1111112"]
    user.press("2")
    assert kept(user) == ["11111122"]


def test_a_line_outlives_the_depth_of_undo_and_a_line_that_was_undone_is_kept(launch):
    user = launch(PRACTICE)
    user.press(*"1" * 8, *["Home", "2", "Home", "3"] * 17, *"3" * 9)
    assert kept(user) == ["1" * 8, "3" * 10]
    user.press("Ctrl+Z")
    assert kept(user) == ["1" * 8, "2", "3" * 10]


def test_a_line_that_was_opened_and_played_on_is_never_tidied_away(launch):
    user = launch(PRACTICE)
    user.press("1", "1", "Home", "2")
    kept(user)
    other = launch()
    other.click("Bring it back")
    other.press("3", "Ctrl+Q")
    user.return_to_window()
    user.press("2", "2")
    assert kept(user) == ["113", "222"]


def test_the_game_as_played_outlives_any_number_of_what_ifs(launch):
    user = launch(PRACTICE)
    user.press(*"123123")
    for _ in range(3):
        what_if(user)
        user.press("Left")
    assert len(kept(user)) == 2 and "123123" in kept(user)


def test_an_edited_agent_outlives_its_removal(launch):
    user = launch("--mode watch --means 0.3 0.7 --rounds 20 --policy ucb --policy greedy")
    user.press("End")
    what_if(user)
    what_if(user)
    assert len(kept(user)) == 1
    user.play.controller.remove_followed()
    user.press("Ctrl+N", "Return")
    [path] = user.play.files.folder.glob("*.bandit")
    assert read_game(path).game.edited


def test_a_parked_game_keeps_its_undo_and_is_written_once_the_disk_allows(launch, tmp_path):
    user = launch(PRACTICE)
    user.press(*"111", "Home", "2")
    user.click("Watch")
    user.click("Practice")
    user.press("Ctrl+Z", "End")
    assert user.round_text == "Round 3 of 100"
    folder = user.play.files.folder
    folder.rename(tmp_path / "elsewhere")
    folder.write_text("in the way")
    user.press("3")
    user.click("Watch")
    assert not user.window.close() and "round 4 of 100" in user.all_words(user.dialog)
    user.click("Stay")
    folder.unlink()
    assert kept(user) == ["1113"]


def choose_machines(user, title):
    kinds = user.dialog.machines.kinds
    user.click_item(kinds, [kinds.item(row).text() for row in range(kinds.count())].index(title))


def own_machines(user):
    user.press("Ctrl+N")
    choose_machines(user, Source.OWN.title)
    form = user.dialog.machines.own
    means, names = (form.fields[key].edit.text() for key in ("means", "names"))
    shown = means, names, form.payout.box.currentText()[:4]
    user.click("Cancel")
    return shown


@pytest.mark.tour
def test_typed_machines_come_back_whatever_came_between(launch):
    typed = "0,25  0,5  0,75", "Tea, Coffee, Milk", "Beta"
    user = launch("--mode watch")
    user.press("Ctrl+N")
    choose_machines(user, Source.OWN.title)
    user.type("Means", typed[0])
    user.type("Names, if you like", typed[1])
    user.dialog.machines.own.payout.box.setCurrentIndex(1)
    user.click("Start")
    assert own_machines(user) == typed
    user.press("Ctrl+N")
    choose_machines(user, Source.RANDOM.title)
    user.dialog.machines.payout.box.setCurrentIndex(2)
    user.click("Start")
    assert own_machines(user) == typed
    user.click("Duel")
    assert user.game.hidden and own_machines(user) == typed
    assert own_machines(launch()) == typed

    user = launch("--means 0.1 0.9")  # They are shown, but were not typed in the form.
    assert own_machines(user)[0] == "0.1 0.9"
    user.press("Ctrl+N", "Return")
    assert own_machines(launch()) == typed


def set_a_challenge(user):
    user.command("Set a challenge…")
    user.dialog.accept()
    user.return_to_window()
    code = user.dialog.code.text()
    user.click("Close")
    return code


def test_a_challenges_means_never_become_the_typed_ones(launch, tmp_path):
    user = launch(f"--challenge {set_a_challenge(launch())}")
    if user.dialog:
        user.dialog.reject()
    game = user.game
    assert game.setup.challenge and own_machines(user)[0] == "0.3 0.5 0.7"
    user.play.controller.resign()
    if user.dialog:
        user.dialog.reject()
    user.return_to_window()
    user.press("Ctrl+N", "Return")
    assert user.game is not game
    assert Preferences(tmp_path / "home").values.own_machines is None


@pytest.mark.tour
def test_the_first_code_is_still_offered_after_thirteen(launch):
    user = launch()
    codes = [set_a_challenge(user) for _ in range(13)]
    user.command("Show a code again…")
    assert [title.split(":")[0] for title in menu_titles()[:-1]] == codes[:0:-1]
    user.choose("Earlier codes…")
    user.choose(*menu_titles())
    assert user.dialog.code.text() == codes[0]


def test_a_name_with_a_dot_gets_its_suffix(launch, tmp_path):
    user = launch()
    for typed, name in [
        ("week.3", "week.3.bandit"),
        ("epsilon 0.1", "epsilon 0.1.bandit"),
        ("A.BANDIT", "A.BANDIT"),
    ]:
        (folder := tmp_path / typed.replace(".", "")).mkdir()
        user.press("1", "Ctrl+S")
        user.pick_file(folder / typed)
        assert [path.name for path in folder.iterdir()] == [name]


def test_the_added_suffix_overwrites_nothing_unasked(launch, tmp_path):
    (path := tmp_path / "week.3.bandit").write_bytes(b"old")
    user = launch()
    for answer in ("Cancel", "Replace"):
        assert path.read_bytes() == b"old"
        user.press("1", "Ctrl+S")
        user.pick_file(tmp_path / "week.3")
        user.click(answer)
    assert read_game(path).round == 2
