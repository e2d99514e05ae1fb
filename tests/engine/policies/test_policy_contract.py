"""What every policy must do, on each payout that it accepts."""

import dataclasses
import pickle
import re
import warnings
from functools import cache

import numpy as np
import pytest

from bandit_engine import Game, InputError, Machines, RedrawnMachines, new_game, simulate
from bandit_engine.blocks import Job, run_blocks, schedule
from bandit_engine.knowledge.dice import Dice
from bandit_engine.policies import POLICIES, as_policy
from bandit_engine.policies.parameters import ParameterKind
from bandit_engine.replay import record_run
from bandit_engine.results import Tally
from bandit_engine.setups import Mode, Setup
from tests.tours import TYPICAL_POLICIES

# ziamath finds its font through a deprecated call.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    import ziamath

ROUNDS = 100
REFUSED = {
    ("kl_ucb", "gaussian"),
    ("ucb_tuned", "gaussian"),
    ("exp3", "gaussian"),
    ("exp3_ix", "gaussian"),
    ("discounted_thompson", "gaussian"),
    ("bayes_optimal", "beta"),
    ("bayes_optimal", "gaussian"),
}
# For 4, 5 and 10 machines: K + 1, and K ⌈log₂ K⌉.
LEAST_ROUNDS = {
    "successive_rejects": {4: 5, 5: 6, 10: 11},
    "sequential_halving": {4: 8, 5: 15, 10: 40},
}
VARIANTS = [
    "epsilon_greedy:decay=5,step=0.2",
    "epsilon_greedy:initial=2",
    "gradient:step=1000,baseline=false",
    "explore_then_commit:m=1",
    "elimination:delta=1",
    "exp3_ix:eta=1000",
    "thompson:prior_mean=-2.5,prior_sd=0.3",
    "sliding_ucb:window=5",
    "discounted_ucb:gamma=0.001",
]


def cases_of(text):
    """The quick suite has a few policies on wins and losses, and two on every payout."""
    for payout in ("bernoulli", "beta", "gaussian"):
        if (text.partition(":")[0], payout) not in REFUSED and (
            "prior_sd" not in text or payout == "gaussian"
        ):
            is_quick = text in ("ucb", "thompson") or (
                text in TYPICAL_POLICIES and payout == "bernoulli"
            )
            marks = [] if is_quick else pytest.mark.tour
            yield pytest.param(as_policy(text), payout, id=f"{text}-{payout}", marks=marks)


every_case = pytest.mark.parametrize(
    ("policy", "payout"), [case for text in [*POLICIES, *VARIANTS] for case in cases_of(text)]
)


def machines_for(policy, payout, means=(0.5, 0.6, 0.6, 0)):
    return Machines(means[:2] if policy.name == "bayes_optimal" else means, payout)


def at_least(rounds, policy, machines):
    return max(rounds, LEAST_ROUNDS.get(policy.name, {}).get(len(machines), 1))


@cache
def views(policy, payout, means=(0.5, 0.6, 0.6, 0)):
    """What the policy shows in every round of a game, and after the last."""
    game = new_game(machines_for(policy, payout, means), [policy], rounds=ROUNDS, seed=5)
    return [game.seek(t) or game.snapshot().followed for t in range(ROUNDS + 1)]


@cache
def typeset(formula):
    return ziamath.Latex(formula.replace("«", "").replace("»", ""))


@pytest.mark.parametrize(("name", "payout"), sorted(REFUSED))
def test_a_payout_is_refused_by_name(name, payout):
    with pytest.raises(InputError, match=f"{POLICIES[name].title}.*{payout.capitalize()}"):
        new_game(Machines([0.4, 0.6], payout), [name])


@pytest.mark.parametrize("kind", POLICIES.values(), ids=POLICIES)
def test_a_declaration_reads_back_what_it_writes(kind):
    assert as_policy(str(kind())) == kind() == as_policy(kind().title.replace("ε", "epsilon"))
    for name, parameter in kind.parameters().items():
        values = [True, False]
        if parameter.kind is not ParameterKind.SWITCH:
            slider = parameter.slider
            inside = (
                7 if parameter.kind is ParameterKind.WHOLE else (2 * slider.low + slider.high) / 3
            )
            values = [slider.low, inside, slider.high, *[None] * parameter.optional]
            assert slider.low > 0 or not slider.logarithmic
        for value in values:
            policy = kind(**{name: value})
            assert parameter.parse(parameter.text(value), name) == value
            assert as_policy(str(policy)) == policy == pickle.loads(pickle.dumps(policy))


@every_case
@pytest.mark.parametrize(
    "means",
    [
        (0.5, 0.6, 0.6, 0),
        *(pytest.param(each, marks=pytest.mark.tour) for each in [(0, 1), (1, 1, 1)]),
    ],
    ids=str,
)
def test_every_round_has_one_sentence_that_fits_its_move(policy, payout, means):
    *playing, over = views(policy, payout, means)
    for view in playing:
        why, choice = view.explanation, view.next_choice
        assert re.findall("explores|exploits", why.sentence) == [why.motive]
        assert re.search(rf"achine {choice + 1}\b", why.sentence)
        assert len(why.sentence) <= 200 and why.sentence.endswith(".") and ". " not in why.sentence
        assert view.pulls[choice] > 0 or why.motive == "explores"
        assert not re.search(r"\b(nan|inf)\b", why.sentence + why.formula)
        for number in re.findall("«(.*?)»", why.formula):
            assert re.fullmatch(r"−?[\d,]+(\.\d+)?", number)
        for first, second in re.findall(r"\((\S+) against (\S+)\)", why.sentence):
            assert first != second
        if re.search("(has|shares) the best (average|posterior mean)", why.sentence):
            estimates = view.belief.estimates
            assert estimates[choice] >= np.nanmax(estimates) - 1e-12
    assert [view.next_choice for view in playing] == over.choices.tolist()
    assert over.explanation is None


@every_case
def test_a_belief_is_drawable_from_round_0_to_the_end(policy, payout):
    for view in views(policy, payout):
        belief, tried = view.belief, view.pulls > 0
        if belief.remembered is not None and not belief.posterior:
            tried &= belief.remembered > 0
        assert belief.name and np.isfinite(belief.estimates[tried]).all()
        for figures in (belief.scores, belief.bars, *(belief.interval or ())):
            if figures is not None:
                assert figures.shape == tried.shape and np.isfinite(figures[tried]).all()
                assert not np.isinf(figures).any()
        if belief.interval:
            low, high = belief.interval
            assert not ((belief.estimates < low - 1e-12) | (belief.estimates > high + 1e-12)).any()
            if belief.fit:  # A ridge regression starts from 0, so it has figures before any pull.
                assert (belief.estimates[~tried] == 0).all() and (high[~tried] > 0).all()
            else:
                assert np.isnan(high[~tried]).all()
        if belief.bar_name == "chance":
            assert belief.bars.sum() == pytest.approx(1)
        if belief.dropped is not None and view.next_choice is not None:
            assert not belief.dropped[view.next_choice]


@every_case
def test_every_formula_typesets_at_about_ucbs_width(policy, payout):
    def shapes(policy):
        rounds = views(policy, payout)
        formulas = [rounds[0].belief.formula, *(view.explanation.formula for view in rounds[:-1])]
        return {re.sub("«.*?»", "", formula): formula for formula in formulas}.values()

    room = 1.2 * max(typeset(formula).getsize()[0] for formula in shapes(as_policy("ucb")))
    for formula in shapes(policy):
        # ziamath draws a command that it does not know as text, with no error.
        assert not re.search(r"[\\{}_^]", "".join(typeset(formula).element.itertext()))
        assert typeset(formula).getsize()[0] <= room


@every_case
def test_pseudocode_runs_through_the_phases_of_a_round(policy, payout):
    lines = policy.pseudocode(machines_for(policy, payout).setting(ROUNDS))
    order = ["", "score", "choose", "pay", "update"]
    phases = [line.phase for line in lines]
    assert phases == sorted(phases, key=order.index) and set(phases) == set(order)
    assert 4 <= len(lines) <= 7 and all(0 < len(line.text) <= 64 for line in lines)


@every_case
def test_blocks_give_the_same_result_alone_and_together(policy, payout):
    machines = machines_for(policy, payout, (0.5, 0.6) * 5)
    job = Job(machines, policy, at_least(25, policy, machines), seed=2)
    tally = Tally(job, 501)
    for block in reversed(list(schedule(501))):
        tally.add(run_blocks(job, [block])[0])
    assert tally.done
    alone = tally.result()
    [together] = simulate(job.world, [policy], rounds=job.rounds, runs=501, seed=2)
    np.testing.assert_equal(dataclasses.asdict(alone), dataclasses.asdict(together))
    assert together.pulls.sum() == pytest.approx(job.rounds)


@every_case
def test_a_recorded_run_opens_as_exactly_that_game(policy, payout):
    machines = RedrawnMachines(2 if policy.name == "bayes_optimal" else 3, payout=payout)
    [result] = simulate(machines, [policy], rounds=60, runs=50, seed=8)
    row, recording = record_run(result.job, runs=50, run=41)
    game = Game(Setup(Mode.WATCH, row, (policy,), 60, 8, run=41), [recording])
    game.seek(60)
    assert game.snapshot().standings[0].score.regret == pytest.approx(result.regrets[41], rel=1e-12)
    [agent] = game.agents
    for t in range(60):
        # The game's own payouts and draws must lead to the recorded choice.
        move = agent.move(agent.evidence_after(t), t)
        assert move.choice in move.candidates


@every_case
def test_an_impossible_reward_changes_nothing(policy, payout):
    seen = policy.start(machines_for(policy, payout).setting(ROUNDS))
    before, draws = seen.copy(), policy.draw(seen, Dice(0, policy.name, [range(1)]))
    for reward in [np.nan, np.inf] + [1.7, -0.2] * (payout != "gaussian"):
        with pytest.raises(InputError, match="reward must be"):
            policy.learn(seen, np.array([0]), np.array([reward]), draws)
    np.testing.assert_equal(vars(seen), vars(before))


@every_case
def test_equal_machines_are_treated_alike(policy, payout):
    machines, runs = machines_for(policy, payout, (0.5,) * 5), 1500
    rounds = at_least(7, policy, machines)
    [result] = simulate(machines, [policy], rounds=rounds, runs=runs, seed=3)
    share = rounds / len(machines)
    # A count from 0 to T with mean m has a variance of at most m(T − m).
    assert abs(result.pulls - share).max() <= 4 * np.sqrt(share * (rounds - share) / runs)


@every_case
def test_the_shortest_game(policy, payout):
    machines = machines_for(policy, payout)
    rounds = at_least(1, policy, machines)
    if rounds > 1:
        with pytest.raises(InputError, match=f"needs at least {rounds} rounds for 4 machines"):
            new_game(machines, [policy], rounds=rounds - 1)
    game = new_game(machines, [policy], rounds=rounds, seed=1)
    assert game.snapshot().followed.explanation.motive == "explores"
    game.seek(rounds)
    assert game.snapshot().followed.pulls.sum() == rounds
