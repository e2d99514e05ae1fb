"""Where the charts are in the window. The tests of pictures reach inside it only through here."""

from PySide6.QtWidgets import QApplication, QWidget

from bandit_gui.widgets.look import theme
from tests.gui.sight import see


def widgets(user, kind):
    """The visible ones of the class with this name, or of a subclass."""
    QApplication.processEvents()
    found = filter(QWidget.isVisible, user.window.findChildren(QWidget))
    return [each for each in found if kind in (base.__name__ for base in type(each).__mro__)]


def picture_of(user, kind):
    [widget] = widgets(user, kind)
    return see(widget)


def chart(user, series=1):
    """The one chart of lines or bars on the screen, once it has this many."""
    user.wait_until(lambda: any(len(v.chart.series) >= series for v in widgets(user, "ChartView")))
    return picture_of(user, "ChartView")


def open_in_lab(user, experiment):
    """As a launch with its file does, so that the usual experiment is not shown first."""
    user.window.lab.open(experiment)
    user.press("Ctrl+3")


def lab_chart(user):
    plot = user.window.lab.plot
    user.wait_until(lambda: plot.runner.done)
    plot.exportable()  # Draws now what is due in the next frame.
    return chart(user)


def belief_rows(user):
    """For each row of machines its picture, and the x of the middle of each machine above it."""
    for row in widgets(user, "BeliefChart"):
        above = [m for m in user.machines if m.geometry().bottom() + 1 == row.y()]
        yield see(row), {m.index: m.geometry().center().x() + 1 - row.x() for m in above}


def followed(user):
    """What the engine tells of the followed player."""
    return user.play.controller.snapshot.followed


def dealt_means(user):
    return tuple(user.game.env.means_at(0).tolist())


def colours():
    return theme()


def review_table(user, moves):
    table = user.play.review.table
    user.wait_until(lambda: len(table.rows) > moves)
    return table


def numbers(user, of):
    """The columns that "Show the numbers" gives."""
    user.click(f"Numbers and export: {of}")
    user.choose("Show the numbers")
    header, *rows = user.dialog.table.rows
    user.press("Esc")
    return dict(zip(header, zip(*rows, strict=True), strict=True))
