"""Why a policy's choices differ from a rule's."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from bandit_engine.base.wording import listed
from bandit_engine.checking.examinee import Examinee
from bandit_engine.checking.games import SHORT_GAME, CheckGame
from bandit_engine.checking.hint_kinds import Hint, HintKind, has_kind, off_by_one
from bandit_engine.checking.histories import PullHistory
from bandit_engine.checking.linear_hints import in_linucb
from bandit_engine.checking.names import rule_named_by
from bandit_engine.checking.rules import CHECKERS, USUAL_RULES
from bandit_engine.checking.slips.diagnosis import Diagnosis, fits, told
from bandit_engine.checking.variables import MOST_LISTS
from bandit_engine.policies import LinUCB, Policy
from bandit_engine.policies.own import OwnPolicy

_STORED = (
    "Check that the update stores what it works out, for the machine that was pulled; that no two "
    "machines or counts share one list or object; and that the choice compares what is stored."
)
_DEAF = (
    "Payouts make no difference: it chose alike in two games with opposite payouts. No update, a "
    "wrong update or a wrong comparison can each do that."
)
_UNTRIED = (
    "An untried machine must get its turn: is its score too low or NaN, or can a random pick "
    "never reach it?"
)
_FIRST_PULLS = (
    "It pulls a machine again while another is still untried. "
    "Pull each machine once before you compare them."
)
_NO_KNOWN_SLIP = "No common slip explains all of its choices."
_BY_HAND = (
    "Work out this round by hand from its pulls and wins, and find the first number in which your "
    "code differs."
)
_BY_MATRICES = (
    "Print each machine's A, b, x·θ and bonus in this round, and find the first that differs from "
    "A = ridge × I + Σ x xᵀ, b = Σ reward × x, or the rule's numbers."
)
_ONLY_FIRST = (
    "It pulls machine 1 in every round. Does the update change that machine's A and b, and no "
    "other's? Does the bonus shrink with pulls, and are all the scores compared?"
)
_BLIND = (
    "It takes no features, so it cannot tell visitors apart. LinUCB needs select_arm(self, x) and "
    "update(self, arm, x, reward)."
)
_IF_MEANT = (
    "Nothing else differs. If that α is meant, give the rule the same: under Parameters, or with "
    "--check linucb:alpha=VALUE."
)
_BY_CHANCE = (
    "Compare your numbers with this round's pulls and wins. Are all its random numbers drawn "
    "afresh in every round, with no seed set in between?"
)


def hints_for(
    rule: Policy, policy: OwnPolicy, histories: Sequence[PullHistory], examinee: Examinee
) -> tuple[tuple[str, ...], Diagnosis | None]:
    """The hints, and the guess that they come from if it gives numbers."""
    checker = CHECKERS[rule.name]
    if checker.has_visitors:
        return _hints_with_visitors(cast(LinUCB, rule), policy, histories, examinee)
    if plain := _ignores_payouts(examinee, histories) or _misses_a_machine(histories):
        return (plain,), None
    in_time = all(seen.tries_each_first for seen in histories)
    first_pulls = (_FIRST_PULLS,) if checker.needs_first_pulls and not in_time else ()
    diagnosis = checker.diagnose(rule, histories)
    slips = diagnosis.slips if diagnosis else ()
    if not (diagnosis and len(slips) < 2) and (other := _other_rule(rule, histories)):
        return (_fits(other),), None
    if len(slips) != 1 and (named := _named_after_another(rule, policy)):
        return (named, *slips), diagnosis
    if first_pulls or slips:
        return (*first_pulls, *slips), diagnosis
    advice = _where_to_look(rule, examinee, histories[0]) or (
        _BY_CHANCE if checker.has_dice else _BY_HAND
    )
    return (Hint(f"{_NO_KNOWN_SLIP} {advice}", HintKind.ADVICE),), diagnosis


def _hints_with_visitors(
    rule: LinUCB, policy: OwnPolicy, histories: Sequence[PullHistory], examinee: Examinee
) -> tuple[tuple[str, ...], Diagnosis | None]:
    if not examinee.is_blind and (diagnosis := in_linucb(rule, histories, examinee)):
        is_a_choice = all(has_kind([slip], HintKind.ANOTHER_CONSTANT) for slip in diagnosis.slips)
        return (*diagnosis.slips, *[Hint(_IF_MEANT, HintKind.ADVICE)] * is_a_choice), diagnosis
    blind = (_BLIND,) * examinee.is_blind
    if other := _other_rule(rule, histories):
        return (_fits(other), *blind), None
    if plain := blind or told(_named_after_another(rule, policy)):
        return plain, None
    if not any(seen.choices.any() for seen in histories):
        return (Hint(_ONLY_FIRST, HintKind.ADVICE),), None
    advice = Hint(f"{_NO_KNOWN_SLIP} {_BY_MATRICES}", HintKind.ADVICE)
    return (_misses_a_machine(histories) or advice,), None


def _fits(other: Policy) -> Hint:
    return Hint(f"Its choices fit another rule: {other.label}.", HintKind.ANOTHER_RULE)


def _named_after_another(rule: Policy, policy: OwnPolicy) -> str:
    name = rule_named_by(policy)
    if not name or name in rule.name:  # A KL-UCB may well be called UCB.
        return ""
    other = next(each for each in USUAL_RULES if each.name == name)
    return (
        f"It looks like another rule: its name says {other.title}. "
        "If so, check it against that rule."
    )


def _where_to_look(rule: Policy, examinee: Examinee, seen: PullHistory) -> str:
    """Whether the update or the choice is to blame, by the lists that it keeps late in a game."""
    if not CHECKERS[rule.name].counts_every_payout(rule):
        return ""
    column = seen.rounds - 1
    lists = examinee.until(seen.games[0], seen.rounds)[1]
    pulls, wins = seen.pulls[:, column], seen.wins[:, column]
    tried = pulls > 0
    kept = {n: np.array(each)[tried] for n, each in lists.items() if n.startswith("self.")}
    pulls, wins = pulls[tried], wins[tried]
    if not (wins % pulls).any():  # Averages of 0 and 1 are right by too many wrong ways.
        return ""
    for name, numbers in kept.items():
        if np.allclose(numbers, wins / pulls):
            return (
                f"{name} held the right averages in a test game, so look first at how it "
                "chooses from them."
            )
    others = [name for name in kept if not np.allclose(kept[name], pulls)]
    has_wins = any(np.ptp(numbers - wins) < 1e-9 for numbers in kept.values())  # With any prior.
    if not others or has_wins or len(lists) == MOST_LISTS:
        return ""
    return (
        f"In a test game, the wins or averages were not in {listed(others, 'or')}, "
        "so look first at its update."
    )


def _ignores_payouts(examinee: Examinee, histories: Sequence[PullHistory]) -> str:
    """With the same dice, a policy that learns must play opposite machines differently."""
    first, rounds = histories[0].games[0], max(seen.rounds for seen in histories)
    games = [CheckGame(means, rounds, first.seed) for means in ((1, 0, 0), (0, 1, 1))]
    for t in (min(rounds, 30), rounds):
        (one, lists), (other, other_lists) = (examinee.until(game, t) for game in games)
        if (one != other).any():
            return ""
    if (one != one[0]).any():
        return f"{_DEAF} {_STORED}"
    stuck = f"pulls machine {one[0] + 1} in every round, whatever it pays."
    if lists and str(lists) == str(other_lists) == str(examinee.until(games[0], 1)[1]):
        return f"No update shows in its lists: it {stuck} {_STORED}"
    if any(abs(each[one[0]] - rounds) <= 1 for each in lists.values() if sum(each) < 2 * rounds):
        return f"It {stuck} {_UNTRIED}"
    return f"It {stuck} Is there no update of its counts? {_UNTRIED}"


def _misses_a_machine(histories: Sequence[PullHistory]) -> str:
    for end, row in (("last machine", -1), ("first machine, arm 0", 0)):
        if not any(seen.chosen[row].any() for seen in histories if seen.machines > 2):
            return off_by_one(f"it never pulls the {end}. Arms run from 0 to n_arms − 1.")
    return ""


def _other_rule(rule: Policy, histories: Sequence[PullHistory]) -> Policy | None:
    short = [seen for seen in histories if seen.rounds <= SHORT_GAME][:3]
    for other in USUAL_RULES if short else ():
        if other.name != rule.name:
            for convention in CHECKERS[other.name].conventions(other):
                if all(fits([convention.expect(seen)]) for seen in short):
                    return other
    return None
