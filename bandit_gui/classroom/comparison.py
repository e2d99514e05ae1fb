"""The score that ranks the class, beside UCB's and Thompson sampling's on the same deal."""

import numpy as np
from PySide6.QtCore import QSize

from bandit_engine.base.wording import counted, figure, quoted
from bandit_engine.charts.chart import UprightLine
from bandit_engine.classroom.gradebook import Gradebook, Place
from bandit_engine.classroom.scores import GIVEN_AWAY_DECIMALS, PLAYS, RankBy
from bandit_gui.classroom.large_type import GrowingChartView
from bandit_gui.plots.chart_card import ChartCard
from bandit_gui.plots.histograms import regret_histogram
from bandit_gui.widgets.layouts import discard
from bandit_gui.widgets.look import scaled

_LEAST_HEIGHT = 300  # Three lanes, each with its name above its bars.
_NOTE = (
    f"Each agent played the class's own deal {PLAYS} times. "
    "Each lane is scaled to its own tallest bar."
)


class ClassComparison(ChartCard):
    """Histograms of the class's scores, and of two agents' over many plays."""

    def __init__(self) -> None:
        super().__init__(axis_titles=True)
        usual, self.view = self.view, GrowingChartView(axis_titles=True)
        self.body.insertWidget(self.body.indexOf(usual), self.view)
        discard(usual)

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().expandedTo(QSize(0, scaled(_LEAST_HEIGHT)))

    def show_class(self, book: Gradebook, marked: Place | None) -> None:
        by, quantity = book.by, book.by.capitalize()
        decimals = GIVEN_AWAY_DECIMALS if by is RankBy.GIVEN_AWAY else 1
        ranked = [place.result.score(by) for place in book.places if place.rank and place.result]
        lanes = [(counted(len(ranked), "ranked game"), 0, np.array(ranked))] if ranked else []
        if book.chance:
            agents = enumerate(book.chance.plays.items(), start=1)
            lanes += [(policy.label, style, np.array(plays)) for style, (policy, plays) in agents]
        marks = []
        if marked and marked.rank and marked.result:
            score = marked.result.score(by) or 0
            name = f"{quoted(marked.author.name)}: {figure(score, decimals)}"
            marks.append(UprightLine(name, score))
        chart = regret_histogram(
            f"{quantity}: class and agents",
            [
                (f"{name}: mean {figure(scores.mean(), decimals)}", style, scores)
                for name, style, scores in lanes
            ],
            marks=tuple(marks),
            quantity=quantity,
            axis=f"{quantity}: {'more' if by is RankBy.WINNINGS else 'less'} is better",
            note=_NOTE if lanes else "",
            empty_text="" if lanes else "There are no results to draw.",
        )
        self.show_chart(chart)
