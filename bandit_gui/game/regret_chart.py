"""The live chart of a game: regret, or in a duel the race of winnings."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import contrast, figure
from bandit_engine.charts.chart import Chart, Line
from bandit_engine.charts.scales import Scale, covering, round_up, rounds_scale
from bandit_engine.play.snapshots import Snapshot, Standing, report_every
from bandit_gui.game.descriptions import describe_edit
from bandit_gui.game.naming_views import chances_chart

# A game this short shows all of its rounds from the start. A longer one grows its axis.
_SHORT_GAME = 100


@dataclass(frozen=True)
class RegretOptions:
    """Which of the regret chart's options are switched on."""

    log_time: bool = False
    realised: bool = False
    bound: bool = False


def game_chart(snapshot: Snapshot, options: RegretOptions) -> Chart:
    """Every player's regret so far or, while a duel is on, their winnings."""
    if snapshot.naming:
        return chances_chart(snapshot, snapshot.naming)
    if snapshot.hidden:
        return _race(snapshot)
    realised = options.realised and not snapshot.regret_in_hindsight
    rising = not (realised or snapshot.regret_in_hindsight)
    lines = []
    for standing in snapshot.standings:
        for score, name in (
            (standing.before_edit, "before the edit"),
            (standing.score, standing.short_label),
        ):
            if score:
                curve = score.realised_curve if realised else score.regret_curve
                x, faint = _first_rounds(len(curve)), score is standing.before_edit
                lines.append(Line(name, standing.style_index, x, curve, faint=faint, rising=rising))
    name = "Realised regret" if realised else "Regret"
    chart = Chart(
        f"{name} so far (edited)" if snapshot.edited else f"{name} so far",
        time_scale(snapshot, log=options.log_time),
        _value_scale(snapshot, lines, name, rising=rising),
        tuple(lines),
        note="" if rising else _why_it_can_fall(snapshot),
        empty_text=_waiting_text(snapshot),
    )
    chart = _with_bound(chart, snapshot) if options.bound else chart
    return replace(chart, note=f"{describe_edit(snapshot)} {chart.note}".strip())


def _why_it_can_fall(snapshot: Snapshot) -> str:
    words = snapshot.setting.words
    if snapshot.regret_in_hindsight:
        return f"Against the best single {words.machine} so far. It can fall below 0."
    best = f"the sum of each {words.round}'s best mean"
    terms = [best if snapshot.means_move else f"best mean × {words.round}s", words.total]
    difference = " − ".join(snapshot.setting.units.either(terms, terms[::-1]))
    return f"{difference.capitalize()}. {words.luck.capitalize()} can make it fall."


def _waiting_text(snapshot: Snapshot) -> str:
    if snapshot.regret_in_hindsight and snapshot.setting.batch > 1:
        return "" if snapshot.told_round else "Regret appears here after the first report."
    pull = snapshot.setting.words.pull
    return "" if snapshot.round else f"Regret appears here after the first {pull}."


def _race(snapshot: Snapshot) -> Chart:
    lines = [_winnings_line(standing) for standing in snapshot.standings]
    # The lines end at one round. What the person has won since then has nothing beside it yet.
    own, told = lines[0], snapshot.told_round
    if told < snapshot.standings[0].as_of_round:
        lines[0] = replace(own, x=own.x[: told + 1], y=own.y[: told + 1])
        lines.append(replace(own, label="now", x=own.x[told:], y=own.y[told:], faint=True))
    never_loses = snapshot.payout.bounded and snapshot.payout.units.least >= 0
    words = snapshot.setting.words
    total = words.total if words.names_outcomes else f"total {words.winnings.lower()}"
    race, stride = "comparison" if words.sober else "race", report_every(snapshot.rounds)
    return Chart(
        f"The {race}: {total}",
        time_scale(snapshot, log=False),
        _value_scale(snapshot, lines, total.capitalize(), rising=never_loses),
        tuple(lines),
        note=f"Your opponents' totals are told every {stride} {words.round}s.",
        empty_text="" if snapshot.round else f"The {race} starts with your first {words.pull}.",
    )


def _with_bound(chart: Chart, snapshot: Snapshot) -> Chart:
    """Add the bound of the followed player, or else of the first player that has one."""
    assert snapshot.open_book is not None
    on_table = snapshot.open_book.exp3_bounds
    if bounded := [player for player, bound in enumerate(on_table) if bound]:
        followed = snapshot.followed.player
        return _with_exp3_bound(chart, snapshot, followed if followed in bounded else bounded[0])
    if lost := snapshot.open_book.lost_assumption:
        # An exported picture has only this note to say what its regret is against.
        against = f"{chart.note} " if snapshot.regret_in_hindsight else ""
        return replace(chart, note=f"{against}The theorem gives no bound here: {lost}.")
    bounds = snapshot.open_book.bounds
    order = [snapshot.followed.player, *range(len(bounds))]
    ucb_players = [
        p for p in order if (rule := snapshot.standings[p].policy) and rule.theorem_alpha()
    ]
    if not ucb_players:
        return replace(chart, note="The bound is UCB's: add a UCB agent to see it.")
    label, bound = snapshot.standings[ucb_players[0]].label, bounds[ucb_players[0]]
    if bound is None and snapshot.edited:
        return replace(chart, note="The theorem's bound does not cover an edited game.")
    if bound is None:
        return replace(chart, note=f"{label} has no bound: for α ≤ 1 the guarantee is gone.")
    now = max(snapshot.round, 1)
    rounds = _rounds()[1 : now + 1]
    # Far more points than pixels would cost a frame, and add nothing to a smooth line.
    if now > 2000:
        rounds = np.unique(
            np.concatenate([np.geomspace(1, now, 150), np.linspace(1, now, 150)]).round()
        )
    value, worst = bound.at(now), snapshot.open_book.worst_regret
    assert worst is not None
    bound_text, worst_text = contrast(value, worst, 0)
    note = f"The bound on the expected regret of {label} is {bound_text} here"
    note += f", above the worst possible regret, {worst_text}." if value > worst else "."
    if not bound.proved:
        note += " This is the usual statement; the proof needs α ≥ 3."
    y = chart.y.with_room_for(value)
    name = "UCB bound" if bound.proved else "usual bound"
    line = Line(
        name, snapshot.standings[ucb_players[0]].style_index, rounds, bound.at(rounds), dashed=True
    )
    return replace(chart, y=y, lines=(*chart.lines, line), note=note)


def _with_exp3_bound(chart: Chart, snapshot: Snapshot, player: int) -> Chart:
    assert snapshot.open_book is not None
    bound, standing = snapshot.open_book.exp3_bounds[player], snapshot.standings[player]
    assert bound is not None
    now = max(snapshot.round, 1)
    rounds, value = np.unique(np.geomspace(1, now, 40).round()), bound.at(now)
    line = Line("Exp3 bound", standing.style_index, rounds, bound.at(rounds), dashed=True)
    note = (
        f"{chart.note} On any fixed table, the expected regret of {standing.label} is at most "
        f"{figure(value, 1)} here."
    )
    return replace(chart, y=chart.y.with_room_for(value), lines=(*chart.lines, line), note=note)


@cache
def _rounds() -> Floats:
    return np.arange(limits.GAME_ROUNDS.most + 1.0)


@lru_cache(maxsize=1)
def _first_rounds(count: int) -> Floats:
    """The first `count` x values. Cached, since lines that share an array are thinned once."""
    return _rounds()[:count]


def _winnings_line(standing: Standing) -> Line:
    curve = standing.winnings_curve
    return Line(
        standing.short_label,
        standing.style_index,
        _rounds()[:: standing.stride][: len(curve)],
        curve,
    )


def time_scale(snapshot: Snapshot, *, log: bool) -> Scale:
    least = 30 if snapshot.mode.has_person else _SHORT_GAME
    last = max(least, round_up(snapshot.round, (1, 2, 3, 5)))
    scale = rounds_scale(min(snapshot.rounds, last), log=log)
    return replace(scale, title=snapshot.setting.words.round.capitalize())


def _value_scale(snapshot: Snapshot, lines: list[Line], title: str, *, rising: bool) -> Scale:
    high = max(float(line.y[-1] if rising else line.y.max()) for line in lines)
    low = 0 if rising else min(float(line.y.min()) for line in lines)
    return covering(-round_up(-low), max(min(1, snapshot.payout.magnitude), round_up(high)), title)
