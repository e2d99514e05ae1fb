"""The words and figures of a duel's result. Only perfect play may say who played better."""

import math
from dataclasses import dataclass

from bandit_engine.base.wording import (
    counted,
    decimals_to_tell_apart,
    figure,
    listed,
    relation,
    rounded,
)
from bandit_engine.play.duel import DuelResult
from bandit_engine.play.duel_grades import DECIMALS, OTHER_MEANS, DuelGrades
from bandit_engine.world.payouts import Payout
from bandit_gui.game.hindsight import best_machine_sentence, regret_definition, total_decimals
from bandit_gui.game.house.words import OWN_HOUSES, score_verdict

Cells = tuple[str, ...]
_MOST_NAMES = 3  # More would take the chart's room, and the table has them.


@dataclass(frozen=True)
class ScoreSheet:
    """A table that explains each player's total, and what is said above it."""

    text: str
    headings: Cells
    rows: list[Cells]
    regret_decimals: int = 1


def score_sheet(result: DuelResult, payout: Payout) -> ScoreSheet:
    if result.grades:
        return _against_perfect_play(result, result.grades)
    finer = max(0, -math.floor(math.log10(payout.units.span)))  # For amounts far below 1.
    totals = [round(standing.winnings, 6 + finer) for standing in result.standings]
    # As on the scoreboard, unless that would make a winner look tied.
    decimals = decimals_to_tell_apart(totals, least=total_decimals(payout))
    if result.best_expected is None:
        return _against_hindsight(result, payout, decimals)
    return _regret_and_luck(result, payout, result.best_expected, decimals)


def headline(result: DuelResult) -> str:
    words, units = result.setting.words, result.setting.units
    names = [result.standings[player].short_label for player in result.winners]
    if result.resigned:
        left = "stopped" if words.sober else "resigned"
        return f"{result.standings[0].label} {left} after {counted(result.rounds, words.round)}"
    if len(names) > _MOST_NAMES:
        return f"A tie among {len(names)} players"
    if words.sober:
        best = units.either("most", "fewest" if words.names_outcomes else "lowest")
        return f"The {best} {words.total}: {listed(names)}"
    if len(names) > 1:
        return f"A tie: {listed(names)}"
    return "You win!" if result.standings[result.winners[0]].is_you else f"{names[0]} wins"


def who_played_better(result: DuelResult) -> str:
    """The verdict on skill, or that there is none."""
    words, grades = result.setting.words, result.grades
    if result.guesses and (ending := result.guesses.ending):
        return score_verdict(result.standings[0], ending, result.setting.machines)
    if not grades:
        return "One game like this cannot tell skill from chance." if result.rounds else ""
    best, several = grades.best_players, len(grades.players) > 2
    names = [result.standings[player].short_label for player in best]
    played, so_far = "chose" if words.sober else "played", " so far" if result.resigned else ""
    if len(best) == len(grades.players):
        who = "All" if several else listed(names)
        text = f"{who} {played} equally well{so_far}."
    else:
        who = listed(names) if len(names) <= _MOST_NAMES else f"{len(names)} players"
        text = f"{who} {played} {'best' if several else 'better'}{so_far}."
    winners = set(result.winners)
    if not result.resigned and (winners.isdisjoint(best) or winners < set(best)):
        text += f" {words.luck.capitalize()} decided the result."
    if 0 in best and grades.players[0].never_switched and result.rounds > 1:
        text += f" Staying with one {words.machine} happened to work: it was an easy test."
    return text


def _against_perfect_play(result: DuelResult, grades: DuelGrades) -> ScoreSheet:
    """Luck is what the other figures leave as they are shown, so each row adds up exactly."""
    words, units, rounds = result.setting.words, result.setting.units, result.setting.rounds
    expected = rounded(units.either(grades.expected, rounds - grades.expected), DECIMALS)
    rows: list[Cells] = []
    for standing, player in zip(result.standings, grades.players, strict=True):
        given, left = rounded(player.given_away, DECIMALS), rounds - result.rounds
        unplayed = rounded(units.either(player.unplayed, left - player.unplayed), DECIMALS)
        luck = units.merit(standing.winnings + unplayed - expected) + given
        figures = figure(given, DECIMALS), figure(luck, DECIMALS, signed=True)
        to_come = (figure(unplayed, DECIMALS),) if result.resigned else ()
        rows.append((*figures, *to_come, figure(standing.winnings, 0)))
    for_given, for_luck = units.either(("less", "plus"), ("plus", "less"))
    text = (
        f"Perfect play expects {figure(expected, DECIMALS)} {words.win}s. "
        f"Each {'result' if words.sober else 'score'} is that, {for_given} what was given away, "
        f"{for_luck} total {words.luck}{', less what was left' if result.resigned else ''}."
    )
    if not grades.drawn_uniformly:
        text += f" {OTHER_MEANS}"
    left_over = ("Left",) if result.resigned else ()
    return ScoreSheet(text, ("Given away", f"Total {words.luck}", *left_over, words.winnings), rows)


def _regret_and_luck(
    result: DuelResult, payout: Payout, best_expected: float, decimals: int
) -> ScoreSheet:
    words, units = result.setting.words, payout.units
    terms = [
        (row.score.regret, row.score.luck or 0, row.winnings)
        for row in result.standings
        if row.score
    ]

    def adds_up(places: int) -> bool:
        """Whether the terms, shown with so many decimals, give every total as it is shown."""
        best = rounded(best_expected, places)
        gains = ((rounded(luck, places) - rounded(cost, places), won) for cost, luck, won in terms)
        return all(relation(best + units.merit(gain), won, decimals) == "=" for gain, won in gains)

    places = decimals if units.rescale else max(min(filter(adds_up, (1, 2)), default=1), decimals)
    best = f"each {words.round}'s best" if result.means_move else "the best"
    expected = figure(best_expected, places)
    brings = f"{words.pay}s {payout.with_unit(expected)}"
    if words.names_outcomes:
        brings = f"has {expected} {words.win}s"
    for_regret, for_luck = units.either(("less", "plus"), ("plus", "less"))
    text = (
        f"In {counted(result.rounds, words.round)} {best} {words.machine} {brings} on average. "
        f"Each {'total' if words.sober else 'score'} {'is' if adds_up(places) else '≈'} that, "
        f"{for_regret} regret, {for_luck} {words.luck}."
    )
    cells: list[Cells] = [
        (figure(regret, places), figure(luck, places, signed=True), figure(won, decimals))
        for regret, luck, won in terms
    ]
    headings = "Regret", words.luck.capitalize(), words.winnings
    return ScoreSheet(text, headings, cells, places if units.rescale else 1)


def _against_hindsight(result: DuelResult, payout: Payout, places: int) -> ScoreSheet:
    setting, words = result.setting, result.setting.words
    headings: Cells = words.winnings, "Regret"
    cells: list[Cells] = []
    bests = []  # Each player's best machines and their total.
    for standing in result.standings:
        score, won = standing.score, standing.winnings
        assert score and score.best_machines
        total = won + payout.units.merit(score.regret)
        bests.append((score.best_machines(), figure(total, places)))
        cells.append((figure(won, places), figure(score.regret, places)))
    text = f"Regret is {regret_definition(setting)}."
    if result.guesses or len(set(bests)) > 1:  # An edit, too, can give them different payouts.
        cells = [(total, *figures) for (_, total), figures in zip(bests, cells, strict=True)]
        apart = OWN_HOUSES if result.guesses else "The players met different payouts."
        text, headings = f"{apart} {text}", ("Best single", *headings)
    elif result.rounds:
        text = f"{best_machine_sentence(setting, payout, *bests[0], result.rounds)} {text}"
    return ScoreSheet(text, headings, cells, places)
