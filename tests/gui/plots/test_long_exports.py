"""What is long to export shows its progress, and can be stopped."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QLineEdit, QTableView

from bandit_engine.files.long_tables import LongRows
from bandit_gui.plots.figure_files import save_figure
from bandit_gui.plots.figure_style import FigureStyle
from bandit_gui.plots.histograms import regret_histogram
from bandit_gui.widgets.numbers import NumbersDialog
from bandit_gui.widgets.stepwise import StepwiseDialog


@pytest.fixture
def user(launch):
    return launch("--mode watch")


def begin_saving(user, runs, path):
    rows = LongRows(("run",), [[range(runs)]])
    save_figure(user.play, replace(user.play.regret.exportable(), rows=lambda: rows), "csv")
    user.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    user.dialog.accept()
    assert isinstance(user.dialog, StepwiseDialog)


def test_a_long_table_is_saved_whole_or_not_at_all(user, tmp_path):
    (folder := tmp_path / "out").mkdir()
    begin_saving(user, 20_000_000, folder / "a.csv")
    user.wait_until(lambda: any(folder.iterdir()))
    user.click("Stop")
    assert not any(folder.iterdir()) and "Saved" not in user.notice
    begin_saving(user, 50_000, folder / "a.csv")
    user.wait_until(lambda: user.notice == "Saved a.csv.")
    assert (folder / "a.csv").read_bytes().splitlines()[-2:] == [b"49998", b"49999"]


def test_a_poster_is_packed_behind_a_dialog(user, tmp_path):
    poster = replace(user.play.regret.exportable(), style=FigureStyle(50.8, 25.4))
    save_figure(user.play, poster, "png")
    assert isinstance(user.dialog, StepwiseDialog)
    user.wait_until(lambda: isinstance(user.dialog, QFileDialog))
    user.pick_file(tmp_path / "a.png")
    assert QImage(str(tmp_path / "a.png")).size().toTuple() == (3840, 1920)  # 192 to an inch.


def test_a_long_table_has_room_for_its_last_rows(user):
    rows = LongRows(("run", "name"), [(range(1_000_000), "a"), (range(9), "a long name " * 3)])
    dialog = NumbersDialog(user.play, "Runs", rows)
    dialog.open()
    table = dialog.table
    assert table.model().index(999_999, 0).data() == "999,999"
    assert table.columnWidth(1) > table.fontMetrics().horizontalAdvance("a long name " * 3)


def test_a_histogram_counts_every_run_of_many():
    regrets = np.append(np.tile([0.0, 1, 2, 10], 15_000), [2.5, 20])
    [bars] = regret_histogram("", [("", 1, regrets)]).bars
    counted = dict(zip(bars.left[bars.heights > 0], bars.heights[bars.heights > 0], strict=True))
    assert counted == {0: 15_000, 1: 15_000, 2: 15_001, 10: 15_000, 20: 1}


def test_a_short_table_measures_each_column_once(user):
    dialog = NumbersDialog(user.play, "Numbers", [("a", "b"), ("x" * 40, 1.5)])
    dialog.open()
    user.return_to_window()
    widths = [dialog.table.columnWidth(column) for column in (0, 1)]
    with patch.object(QTableView, "sizeHintForColumn", side_effect=AssertionError):
        dialog.resize(dialog.width() - 20, dialog.height())
        assert dialog.table.sizeHintForColumn(0) == widths[0] > widths[1]
    dialog.table.show_rows([("a", "b"), (1.5, "x" * 40)])
    assert [dialog.table.columnWidth(column) for column in (1, 0)] == widths
