"""Which round to show of a policy that failed, and what to say of it."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import counted, exact, listed
from bandit_engine.checking.expectations import Expectation
from bandit_engine.checking.games import SHORT_GAME, CheckGame
from bandit_engine.checking.rules import CHECKERS
from bandit_engine.checking.significance import Surprise, how_telling
from bandit_engine.checking.slips.averages import LOWEST
from bandit_engine.checking.slips.diagnosis import Diagnosis
from bandit_engine.checking.variables import GIVEN_TO, Lists
from bandit_engine.checking.verdicts import Disagreement, Row, chance_text
from bandit_engine.policies import Policy


def difference_of(
    rule: Policy,
    readings: Sequence[Sequence[Expectation]],
    surprise: Surprise,
    diagnosis: Diagnosis | None,
    lists_at: Callable[[CheckGame, int], Lists],
) -> Disagreement:
    """`readings` has each convention's expectations, with the one to report first."""
    expected, column = _round_to_show(readings, surprise, diagnosis)
    seen, checker = expected.history, CHECKERS[rule.name]
    game, t = seen.games[column // seen.rounds], int(seen.t[column])

    def row(name: str, values: Floats, *, is_chance: bool = False) -> Row:
        return Row(name, tuple(values[:, column].tolist()), is_chance)

    chances, chosen = expected.chances[:, column], int(seen.choices[column])
    favourites = tuple(np.flatnonzero(chances >= chances.max() - 1e-9).tolist())
    by_score = expected.scores is not None and not np.isnan(expected.scores[:, column]).all()
    rule_rows = [row(*part) for part in checker.parts_of_score(rule, seen).items()]
    if expected.scores is not None and by_score and checker.score_name:
        rule_rows.append(row(checker.score_name, expected.scores))
    if checker.has_dice:
        rule_rows.append(row("chance", expected.chances, is_chance=True))
    own_rows = [Row(*each) for each in lists_at(game, t).items()]
    shows_scores = any(each.name.startswith(GIVEN_TO) for each in own_rows)
    is_scored = seen.all_tried[column] or checker.has_visitors
    if diagnosis and diagnosis.slips and LOWEST not in diagnosis.slips and is_scored:
        guess = diagnosis.expect(seen)
        if checker.has_dice:
            if guess.tied[:, column].sum() < 2:  # Its way with ties is not known.
                own_rows.append(row("chance, by the hint", guess.chances, is_chance=True))
        elif guess.scores is not None and by_score and not shows_scores:
            scores = guess.scores[:, column]
            if not any(np.allclose(each.numbers, scores, atol=0.02) for each in own_rows):
                own_rows.append(row("score, by the hint", guess.scores))
    features = tuple(seen.features[column].tolist()) if game.visitors else ()
    if math.isinf(surprise.log_ratio):
        x = ", ".join(map(exact, features)).replace("-", "−")
        for_whom = f", for a visitor with x = ({x})" if features else ""
        wanted = listed((str(machine + 1) for machine in np.flatnonzero(chances)), "or")
        account = (
            f"In round {t:,} of this game it pulled machine {chosen + 1}{for_whom}. "
            f"After the same pulls and payouts, {rule.label} pulls machine {wanted}."
        )
    else:
        account = (
            f"{_tally(rule, surprise, expected)} In round {t:,} of this game, for one, it pulled "
            f"machine {chosen + 1}, whose chance by the rule was {chance_text(chances[chosen])}."
        )
    table = [row("pulls", seen.pulls), row("wins", seen.wins)]
    table += [] if features else [row("average", seen.averages)]
    rows = tuple(table), tuple(rule_rows), tuple(own_rows)
    return Disagreement(game, t, chosen, favourites, account, *rows, features)


def _round_to_show(
    readings: Sequence[Sequence[Expectation]], surprise: Surprise, diagnosis: Diagnosis | None
) -> tuple[Expectation, int]:
    """The earliest choice that no convention allows, or else the most telling by chance."""
    best = readings[0]
    if math.isinf(surprise.log_ratio):
        for among in (readings, readings[:1]):  # It may follow now one convention, now another.
            wrong = [
                np.all([e.impossible for e in each], axis=0) for each in zip(*among, strict=True)
            ]
            if any(each.any() for each in wrong):
                break
        costs = [np.where(w, e.history.t, np.inf) for w, e in zip(wrong, best, strict=True)]
    else:
        # An early round of a small game is the easiest to follow.
        telling = [how_telling(each, surprise) for each in best]
        if diagnosis and diagnosis.slips:  # The slip itself should show in it.
            best = [each for each in best if each.history.rounds <= SHORT_GAME]
            telling = [_made_likelier(each, diagnosis) for each in best]
        most = max(1e-9, *(each.max() for each in telling))
        costs = [
            np.log(each.history.t * each.history.machines) / 10 - values / most
            for each, values in zip(best, telling, strict=True)
        ]
    place = int(np.argmin([each.min() for each in costs]))
    return best[place], int(costs[place].argmin())


def _made_likelier(expected: Expectation, diagnosis: Diagnosis) -> Floats:
    seen = expected.history
    gain = diagnosis.expect(seen).chance_of_choice - expected.chance_of_choice
    return gain * seen.all_tried


def _tally(rule: Policy, surprise: Surprise, expected: Expectation) -> str:
    first, last = surprise.spell
    when = f" in the first {last:g} rounds of each game" if math.isfinite(last) else ""
    if first > 1:
        when = f" from round {first:g} on"
    is_more = surprise.found > surprise.expected
    it = "It"  # A choice among ties is not counted.
    if expected.scores is not None:
        it = "Against the best estimate, it"
    elif expected.tied.any():
        it = "After its first pulls, it"
    return (
        f"{it} pulled {surprise.kind} too {'often' if is_more else 'seldom'} for luck: "
        f"{counted(surprise.found, 'time')}{when}, where {rule.label} would about "
        f"{counted(round(surprise.expected), 'time')}."
    )
