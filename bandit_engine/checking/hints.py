"""Why a policy's choices differ from a rule's."""

from collections.abc import Sequence

from bandit_engine.checking.examinee import Examinee
from bandit_engine.checking.games import SHORT_GAME, CheckGame
from bandit_engine.checking.histories import PullHistory
from bandit_engine.checking.rules import CHECKERS, USUAL_RULES
from bandit_engine.checking.slips.diagnosis import Diagnosis, fits
from bandit_engine.policies import Policy

_STORED = (
    "Check that the update stores what it works out, for the machine that was pulled; that no two "
    "machines or counts share one list or object; and that the choice compares what is stored."
)
_UNTRIED = (
    "An untried machine must get its turn: is its score too low or NaN, or can a random pick "
    "never reach it?"
)
_FIRST_PULLS = (
    "It pulls a machine again while another is still untried. "
    "Pull each machine once before you compare them."
)
ANOTHER_RULE = "Its choices fit another rule"
NO_KNOWN_SLIP = "No common slip explains all of its choices."
_BY_HAND = (
    "Work out this round by hand from its pulls and wins, and find the first number in which your "
    "code differs."
)
_BY_CHANCE = (
    "Compare your numbers with this round's pulls and wins. Are all its random numbers drawn "
    "afresh in every round, with no seed set in between?"
)


def hints_for(
    rule: Policy, histories: Sequence[PullHistory], examinee: Examinee
) -> tuple[tuple[str, ...], Diagnosis | None]:
    """The hints, and the guess that they come from if it gives numbers."""
    if plain := _ignores_payouts(examinee, histories) or _misses_a_machine(histories):
        return (plain,), None
    checker = CHECKERS[rule.name]
    in_time = all(seen.all_tried[seen.t > seen.machines].all() for seen in histories)
    first_pulls = (_FIRST_PULLS,) if checker.needs_first_pulls and not in_time else ()
    diagnosis = checker.diagnose(rule, histories)
    slips = diagnosis.slips if diagnosis else ()
    if not (diagnosis and len(slips) < 2) and (other := _other_rule(rule, histories)):
        return (f"{ANOTHER_RULE}: {other.label}.",), None
    unknown = f"{NO_KNOWN_SLIP} {_BY_CHANCE if checker.has_dice else _BY_HAND}"
    return (*first_pulls, *slips) or (unknown,), diagnosis


def _ignores_payouts(examinee: Examinee, histories: Sequence[PullHistory]) -> str:
    """With the same dice, a policy that learns must play opposite machines differently."""
    first, rounds = histories[0].games[0], max(seen.rounds for seen in histories)
    games = [CheckGame(means, rounds, first.seed) for means in ((1, 0, 0), (0, 1, 1))]
    for t in (min(rounds, 30), rounds):
        (one, lists), (other, _) = (examinee.until(game, t) for game in games)
        if (one != other).any():
            return ""
    if (one != one[0]).any():
        return f"No update shows: it makes the same choices whatever the machines pay. {_STORED}"
    stuck = f"pulls machine {one[0] + 1} in every round, whatever it pays."
    if lists and str(lists) == str(examinee.until(games[0], 1)[1]):
        return f"No update: it {stuck} {_STORED}"
    if any(abs(each[one[0]] - rounds) <= 1 for each in lists.values() if sum(each) < 2 * rounds):
        return f"It {stuck} {_UNTRIED}"
    return f"It {stuck} Is there no update of its counts? {_UNTRIED}"


def _misses_a_machine(histories: Sequence[PullHistory]) -> str:
    for end, row in (("last machine", -1), ("first machine, arm 0", 0)):
        if not any(seen.chosen[row].any() for seen in histories if seen.machines > 2):
            return f"Off by one: it never pulls the {end}. Arms run from 0 to n_arms − 1."
    return ""


def _other_rule(rule: Policy, histories: Sequence[PullHistory]) -> Policy | None:
    short = [seen for seen in histories if seen.rounds <= SHORT_GAME][:3]
    for other in USUAL_RULES if short else ():
        if other.name != rule.name:
            for convention in CHECKERS[other.name].conventions(other):
                if all(fits([convention.expect(seen)]) for seen in short):
                    return other
    return None
