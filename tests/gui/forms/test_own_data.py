import threading

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QComboBox

from bandit_engine import Machines
from bandit_engine.lab.experiment_files import read_experiment
from bandit_engine.play.presets import presets
from bandit_engine.world.recorded import RecordedMachines
from bandit_engine.world.schema import read_world

COUNTS = "headline,shown,clicks / <b>A,3756,40 / B,3694,24"
COLUMNS = "Ad 1,Ad 2,Ad 3 / 1,0,1 / 0,0,1 / 1,1,1 / 0,0,0"


@pytest.fixture
def table(tmp_path):
    def write(text):
        (path := tmp_path / "data.csv").write_text(text.replace(" / ", "\n"), "utf-8")
        return path

    return write


def read(user):
    user.return_to_window()
    user.wait_until(lambda: not user.dialog.is_reading)
    return user.dialog


def drop(user, *paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), *how))
    user.return_to_window()


def own_form(user, key_set):
    user.press("Ctrl+N")
    user.click_item(user.dialog.machines.kinds, len(presets()) + 1)
    user.dialog.machines.own.key_set.setCurrentText(key_set)
    user.return_to_window()
    return user.dialog.machines.own


def test_a_dropped_table_is_previewed_and_watched(launch, table):
    user = launch()
    drop(user, table(COUNTS))
    assert read(user).table.rows[1:] == [("<b>A", 3756, 40 / 3756), ("B", 3694, 24 / 3694)]
    assert not user.dialog.replay.isVisible()
    user.press("Return")
    setup = user.game.setup
    assert (setup.mode, setup.world.fixed_means) == ("watch", (40 / 3756, 24 / 3694))


def test_the_window_asks_and_columns_can_be_picked(launch, table):
    path = table("id,group,day_1,day_7 / 11,old,TRUE,FALSE / 12,new,TRUE,TRUE / 13,old,FALSE,FALSE")
    user = launch(f"'{path}'")
    assert "Which column" in read(user).question.text() and not user.dialog.confirm.isEnabled()
    user.click("“day_1”: TRUE, FALSE")
    assert read(user).table.rows[1:] == [("new", 1, 1), ("old", 2, 0.5)]
    user.dialog.pickers.payout.setCurrentText("day_7")
    assert read(user).table.rows[1:] == [("new", 1, 1), ("old", 2, 0)]


def test_a_clean_table_shows_few_choices_and_its_direction_can_be_turned(launch, table):
    user = launch(f"'{table('diet,grams / oats,210 / rye,305')}'")
    boxes = [box.accessibleName() for box in read(user).findChildren(QComboBox) if box.isVisible()]
    assert boxes == ["Machines are in", "Payouts are in"]
    assert user.dialog.better.isVisible() and user.dialog.better.index == 0
    user.click("Lower is better")
    assert "Lower is better. The file's averages are taken" in read(user).status.text()
    user.click("Watch")
    assert user.game.setup.world.fixed_gaps.tolist() == [0, 95]


def test_deaths_are_asked_about_and_again_for_another_column(launch, table):
    user = launch(f"'{table('arm,died,cured / a,1,0 / a,0,0 / b,0,1 / b,0,1')}'")
    read(user).pickers.payout.setCurrentText("died")
    assert "“died”" in read(user).question.text() and not user.dialog.confirm.isEnabled()
    user.click("Lower is better")
    assert read(user).better.index == 1
    user.dialog.pickers.payout.setCurrentText("cured")
    assert read(user).better.index == 0


def test_outcomes_in_words_can_win_lose_or_be_left_out(launch, table):
    text = "arm,result,n / a,good,2 / a,fair,3 / a,poor,5 / b,good,1 / b,fair,1 / b,poor,2"
    user = launch(f"'{table(text)}'")
    read(user)
    user.click("A win is “good”")
    assert read(user).table.rows[1:] == [("a", 10, 0.2), ("b", 4, 0.25)]
    user.dialog.pickers.outcomes.boxes["fair"].setCurrentText("counts 1")
    assert read(user).table.rows[1:] == [("a", 10, 0.5), ("b", 4, 0.5)]
    user.dialog.pickers.outcomes.boxes["good"].setCurrentText("is left out")
    assert read(user).table.rows[1:] == [("a", 8, 3 / 8), ("b", 3, 1 / 3)]


def test_a_column_for_each_outcome_can_have_several_wins(launch, table):
    user = launch(f"'{table('arm,good,fair,poor / a,2,3,5 / b,4,2,2')}'")
    read(user).pickers.payout.setCurrentText("good")
    read(user)
    user.click("Counts of outcomes: “good” against “fair” and “poor”")
    assert read(user).table.rows[1:] == [("a", 10, 0.2), ("b", 8, 0.5)]
    user.dialog.pickers.outcomes.boxes["fair"].setCurrentText("counts 1")
    assert read(user).table.rows[1:] == [("a", 10, 0.5), ("b", 8, 0.75)]
    user.dialog.pickers.outcomes.boxes["good"].setCurrentText("is left out")
    assert read(user).table.rows[1:] == [("a", 8, 3 / 8), ("b", 4, 0.5)]


def test_more_choices_reach_codes_machines_and_the_encoding(launch, table):
    user = launch(f"'{table('arm,grade / é,1 / é,2 / b,2 / b,9 / c,1')}'")
    read(user)
    user.click("More choices")
    user.dialog.pickers.outcomes.boxes["9"].setCurrentText("is left out")
    read(user).pickers.outcomes.boxes["2"].setCurrentText("counts 1")
    read(user).pickers.ticks.item(1).setCheckState(Qt.CheckState.Unchecked)
    assert read(user).table.rows[1:] == [("b", 1, 1), ("é", 2, 0.5)]
    user.dialog.pickers.settings["encoding"].setCurrentText("Western European")
    assert read(user).table.rows[-1][0] == "Ã©"


def test_a_refusal_offers_its_way_on(launch, table):
    user = launch(f"'{table('ad,shown,clicks / A,,4 / B,10,2 / C,10,5')}'")
    assert "Row 2 has nothing under “shown”" in read(user).error.text()
    user.click("Leave out each row that lacks a count")
    assert "all of “A”" in read(user).status.text()


def test_several_dropped_files_are_a_machine_each(launch, tmp_path):
    (old := tmp_path / "old.csv").write_text("clicked\n0\n1")
    (new := tmp_path / "new.csv").write_text("clicked\n1\n1\n1\n0")
    user = launch()
    drop(user, old, new)
    assert read(user).table.rows[1:] == [("old", 2, 0.5), ("new", 4, 0.75)]


def test_a_column_is_left_out_and_the_rest_replayed_in_the_lab(launch, table):
    user = launch(f"'{table(COLUMNS)}'")
    read(user).pickers.ticks.item(1).setCheckState(Qt.CheckState.Unchecked)
    read(user).replay.click()
    user.click("Open in the Lab")
    lab = user.window.lab
    world = lab.history.now.experiment.machines
    assert (world.names, world.means, world.replay) == (("Ad 1", "Ad 3"), (0.5, 0.75), True)
    user.type("Rounds", "5")
    assert "4 rows" in lab.form.rounds.error.text()


def test_reading_can_be_stopped_and_a_bad_file_says_why(launch, table):
    user = launch()
    with user.workers_held():
        drop(user, table("grams / 210 / 305"))
        user.click("Stop")
    assert user.dialog.status.text() == "Stopped reading data.csv."
    user.click("Start again")
    assert "one column" in read(user).error.text()


def test_more_machines_than_a_game_has_open_only_in_the_lab(launch, table):
    rows = " / ".join(f"ad {n},100,{n}" for n in range(51))
    user = launch(f"'{table('ad,shown,clicks / ' + rows)}'")
    assert read(user).limit.isVisible() and not user.dialog.confirm.isEnabled()
    user.click("Open in the Lab")
    assert len(user.window.lab.form.value().machines) == 51


def test_new_game_takes_a_file_and_opens_on_it_again(launch, table):
    user = launch()
    form = own_form(user, "Your own data")
    assert not form.payout.isVisible() and not any(f.error.text() for f in form.fields.values())
    user.click("Choose a file…")
    user.pick_file(table("diet;grams / oats;210 / rye;305,5"))
    read(user)
    user.click("Use these machines")
    user.click("Start")
    world = user.game.setup.world
    assert world.means == (210, 305.5) and user.window.settings.values.own_machines is None
    user.press("Ctrl+N")
    assert user.dialog.machines.own.value() == world


def test_the_lab_keeps_and_saves_large_data_without_its_file(launch, table, tmp_path):
    payouts = np.random.default_rng(1).random((20_000, 2)).round(9)
    path = table("A,B / " + " / ".join(f"{a:.9f},{b:.9f}" for a, b in payouts))
    expected = RecordedMachines(payouts.T, ["A", "B"], source="data.csv")
    user = launch(f"'{path}'")
    read(user)
    with user.workers_held():
        user.click("Open in the Lab")
        path.unlink()
        user.type("Runs", "3")
        user.press("Ctrl+S")
        user.pick_file(tmp_path / "mine.toml")
        user.window.lab.autosave.write()
    saved = read_experiment(tmp_path / "mine.toml")
    assert (saved.machines, saved.runs) == (expected, 3)
    assert (tmp_path / "mine.toml").stat().st_size > 250_000
    [kept] = (tmp_path / "home" / "lab").glob("*.json")
    assert kept.stat().st_size < 20_000
    assert launch().window.lab.form.value().machines == expected


def test_the_example_of_a_change_follows_the_means_until_it_is_typed(launch):
    user = launch()
    form = own_form(user, "Changing means")
    assert form.value().changes == ((100, (0.7, 0.5, 0.3)),) and form.value().batch == 1
    user.type("Means", "40/3756 0.5")
    assert form.fields["changes"].rows[0].means.edit.text() == "0.5 40/3756"
    user.type("New means", "0.9 0.1")
    user.click("+ Add a change")
    user.type("Means", "0.2 0.4")
    assert form.value().changes == ((100, (0.9, 0.1)), (200, (0.2, 0.4)))
    user.click(form.fields["changes"].rows[0].remove)
    assert form.value().change_rounds == (200,)


def test_only_late_news_starts_with_a_batch(launch):
    form = own_form(launch(), "Late news")
    assert form.value() == Machines([0.3, 0.5, 0.7], batch=25)
    form.key_set.setCurrentText("Redrawn: uniform")
    assert form.value().batch == 1


def test_a_fraction_outlasts_a_slider_in_the_lab(launch):
    user = launch()
    user.press("Ctrl+3")
    user.type("Means", "40/3756 0.5")
    user.type("μ2", "0.25")
    assert user.window.lab.form.machines.fields["means"].edit.text() == "40/3756 0.25"


def test_a_challenge_offers_only_fixed_means(launch):
    user = launch()
    user.command("Set a challenge…")
    assert user.dialog.machines.own.key_set.count() == 1


def test_a_question_stands_under_the_first_rows_and_beside_the_columns_found(launch, table):
    user = launch(f"'{table('arm,died / <b>a,0 / <b>a,1 / b,1 / b,1 / b,0')}'")
    dialog = read(user)
    assert "Which is better?" in dialog.question.text() and dialog.first_rows.isVisible()
    assert dialog.first_rows.rows == [
        ("arm", "died"),
        *[("<b>a", "0"), ("<b>a", "1"), ("b", "1"), ("b", "1")],
    ]
    pickers = dialog.pickers
    assert (pickers.machine.currentText(), pickers.payout.currentText()) == ("arm", "died")
    user.click("Lower is better")
    assert not read(user).first_rows.isVisible()


def tick(user, ticks, name):
    [item] = ticks.findItems(name, Qt.MatchFlag.MatchExactly)
    user.click_item(ticks, ticks.row(item))


def test_a_spare_column_becomes_the_visitor_and_is_cut_into_bands(launch, table):
    rows = "A,20,1 / B,25,0 / A,30,0 / B,35,0 / A,50,0 / B,55,1 / A,60,0 / B,65,1"
    user = launch(f"'{table(f'arm,age,reward / {rows}')}'")
    pickers = read(user).pickers.visitors
    assert pickers.visitors.isVisible() and not pickers.label.isVisible()
    tick(user, pickers.visitors, "age")
    assert "“age 20” never met “B”" in read(user).error.text()
    user.click("Cut “age” into bands at 50")
    assert read(user).table.rows[1:3] == [
        ("age under 50", "50.0%", "0.500 (n = 2)", "0 (n = 2)"),
        ("age 50 or more", "50.0%", "0 (n = 2)", "1 (n = 2)"),
    ]
    user.type(pickers.cuts["age"], "28")
    user.press("Return")
    assert read(user).table.rows[1][:2] == ("age under 28", "25.0%")
    tick(user, pickers.visitors, "age")
    assert read(user).table.rows[1:] == [("A", 4, 0.25), ("B", 4, 0.5)] and not pickers.cuts


def test_a_table_of_labels_is_played_and_kept_by_new_game(launch, table):
    path = table("weight,sex,dose / 60,f,low / 60,f,low / 60,f,high / 82.5,m,high")
    user = launch(f"'{path}'")
    pickers = read(user).pickers
    assert pickers.visitors.label.isVisible()
    pickers.visitors.label.setCurrentText("dose")
    assert read(user).table.rows[1] == ("weight 60, sex f", "75.0%", "33.3% right", "66.7% right")
    assert not (pickers.payout.isVisible() or user.dialog.better.isVisible())
    tick(user, pickers.visitors.visitors, "weight")
    assert read(user).table.rows[1][0] == "sex f"
    tick(user, pickers.visitors.visitors, "sex")  # The last one stays.
    assert pickers.visitors.visitors.names(ticked=True) == ("sex",)
    user.click("Watch")
    setup = user.game.setup
    assert setup.world.kind_names == ("sex f", "sex m") and setup.agents[0].name == "linucb"
    user.press("Ctrl+N")
    assert "data.csv: 2 machines, 4 rows, 2 kinds of visitor." in user.all_words(user.dialog)
    assert user.dialog.machines.own.value() == setup.world


def test_a_large_table_is_unpacked_once_and_off_the_windows_thread(launch, table, monkeypatch):
    threads = []

    def unpack(description):
        threads.append(threading.current_thread())
        return read_world(description)

    monkeypatch.setattr("bandit_gui.forms.data_dialog._UNPACKED_AT_ONCE", 0)
    monkeypatch.setattr("bandit_engine.world.rereading.read_world", unpack)
    user = launch(f"'{table('diet,kilos / oats,21 / rye,30 / rye,37')}'")
    read(user)
    user.click("Watch")
    user.wait_until(lambda: user.dialog is None)
    assert user.game.setup.world.fixed_means == (21, 33.5)
    assert len(threads) == 1 and threads != [threading.main_thread()]
