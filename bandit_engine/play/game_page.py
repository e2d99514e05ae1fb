"""A game as a notebook shows it: the standings, and the regret unless it is hidden."""

import numpy as np

from bandit_engine.base.wording import figure, reading
from bandit_engine.charts.chart import Chart, Line
from bandit_engine.charts.scales import around_zero, rounds_scale
from bandit_engine.display.html import chart_html, heading_html, note_html, page_html, table_html
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.world.regret import HINDSIGHT


def game_html(snapshot: Snapshot) -> str:
    edited = " (edited)" if snapshot.edited else ""
    heading = heading_html(f"Round {snapshot.round:,} of {snapshot.rounds:,}{edited}")
    # Where the best machine is to be named, regret is no score.
    scored = [(s, s.score) for s in snapshot.standings if s.score and not snapshot.naming]
    rows = [["Player", snapshot.setting.words.winnings, *(["Regret"] if scored else [])]]
    for each in snapshot.standings:
        regret = [figure(each.score.regret)] if scored and each.score else []
        rows.append([each.row_label, reading(each.winnings), *regret])
    if not (scored and snapshot.round):
        return page_html(heading, table_html(rows))
    lines = [
        Line(each.label, each.style_index, np.arange(float(len(s.regret_curve))), s.regret_curve)
        for each, s in scored
    ]
    lows, highs = zip(*(line.extent for line in lines), strict=True)
    y = around_zero(min(lows), max(highs), "Regret")
    chart = Chart("Regret so far", rounds_scale(snapshot.round), y, tuple(lines))
    against = f"Regret is against the {HINDSIGHT}." if snapshot.regret_in_hindsight else ""
    note = note_html(against, "One game does not show which policy is better: a simulation does.")
    return page_html(heading, table_html(rows), chart_html(chart), note)
