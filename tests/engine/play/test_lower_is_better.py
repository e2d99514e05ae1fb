"""A world in which lower is better plays as the mirror image of its flipped table."""

import re

import numpy as np
import pytest

import bandit_engine as be
from bandit_engine import what_if
from bandit_engine.arcade.coach import coach
from bandit_engine.knowledge.posteriors import chance_of_being_best
from bandit_engine.play.duel import duel_result
from bandit_engine.policies import POLICIES, as_policy
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.proof import Proof, Tag
from bandit_engine.saved_games import SavedGame, game_bytes, unpack_game
from bandit_engine.teach.phases import in_phase
from bandit_engine.teach.prediction import PredictionQuestion
from bandit_engine.world.schema import read_world
from tests.tours import TYPICAL_POLICIES, toured

ROUNDS = 40
_DICE = np.random.default_rng(3)
DEATHS = (_DICE.random((2, 64)) < [[0.2], [0.6]]) * 1.0
# Sixteenths, which floating point flips exactly.
SHARES = np.array([_DICE.integers(0, 10, 64), _DICE.integers(5, 17, 64)]) / 16
SHARES[:, 0] = 0, 1
# Each table, the sum of a payout and its mirror image, and how it is played.
TABLES = {
    "deaths": (DEATHS, 1, {}),
    "shares": (SHARES, 1, {}),
    "delays": (20 + 64 * SHARES, 104, {"unit": "ms"}),
    "negative": (32 * SHARES - 24, -16, {}),
    "replay": (20 + 64 * SHARES, 104, {"replay": True}),
    "batches": (DEATHS, 1, {"batch": 7}),
}
RULES = [*POLICIES, "epsilon_greedy:initial=2,step=0.5", "gradient:baseline=no", "thompson:a=3"]
GLAD = re.compile(
    r"\b(wins?|won|winnings|pays|paid|top average|\\max_i"
    r"|high(er|est) (upper|bound|draw|score|quantile|average|estimate|value|action|θ))\b"
)


def worlds(kind):
    if kind == "rates":
        rates = be.RecordedMachines.from_rates
        return rates([0.25, 0.625], [8, 8], better="lower"), rates([0.75, 0.375], [8, 8]), 1
    table, both, options = TABLES[kind]
    lower = be.RecordedMachines(table, better="lower", **options)
    return lower, be.RecordedMachines(both - table, **options), both


def cases():
    for kind in (*TABLES, "rates"):
        for rule in RULES:
            try:
                as_policy(rule).check(worlds(kind)[0].setting(ROUNDS))
            except be.InputError:
                continue
            yield kind, rule


def game_at(world, rule, cursor, rounds=ROUNDS, seed=5):
    game = be.new_game(world, [rule], rounds=rounds, seed=seed)
    game.seek(cursor)
    return game


CASES = list(cases())


@pytest.mark.parametrize(
    ("kind", "rule"),
    toured(
        CASES, *((k, r) for k, r in CASES if (k == "rates" and r in TYPICAL_POLICIES) or r == "ucb")
    ),
)
def test_each_policy_plays_and_explains_the_mirror_image(kind, rule):
    lower, higher, both = worlds(kind)
    game, twin = game_at(lower, rule, 0), game_at(higher, rule, 0)
    said = [line.text for line in as_policy(rule).pseudocode(game.env.setting)]
    for cursor in (0, 1, 9, 21, 30, ROUNDS):
        game.seek(cursor), twin.seek(cursor)
        ours, theirs = game.snapshot(reveal=True), twin.snapshot(reveal=True)
        seen, mirror = ours.followed, theirs.followed
        assert seen.choices.tolist() == mirror.choices.tolist()
        np.testing.assert_allclose(seen.rewards, both - mirror.rewards)
        np.testing.assert_allclose(seen.totals, both * mirror.pulls - mirror.totals, atol=1e-9)
        np.testing.assert_allclose(seen.belief.estimates, both - mirror.belief.estimates, atol=1e-9)
        if ours.regret_in_hindsight:
            np.testing.assert_allclose(ours.truth.means, both - theirs.truth.means)
            assert ours.truth.best_machines == theirs.truth.best_machines
        else:
            np.testing.assert_allclose(ours.truth.gaps, theirs.truth.gaps)
        if seen.belief.interval:
            flipped = both - np.array(mirror.belief.interval[::-1])
            np.testing.assert_allclose(seen.belief.interval, flipped, atol=1e-9)
        score, other = ours.standings[0].score, theirs.standings[0].score
        assert (score.regret, score.luck) == pytest.approx((other.regret, other.luck))
        said += [seen.belief.name, seen.belief.formula, seen.belief.score_name]
        said += [in_phase(game, ours, phase)[1] for phase in (Phase.SCORE, Phase.PAY, Phase.UPDATE)]
        if why := seen.explanation:
            said += [why.sentence, why.formula]
            assert why.motive == mirror.explanation.motive
            scores = seen.belief.scores
            # Where a working ends in a score, that is the score on the chart.
            if scores is not None and (end := re.search(r"(approx|to) «(\S+)»[^«]*$", why.formula)):
                shown = float(end[2].replace("−", "-"))
                assert shown == pytest.approx(scores[seen.next_choice], abs=0.006)
    assert not [text for text in said if GLAD.search(text)]


@pytest.mark.parametrize("kind", [*TABLES, "rates"])
def test_a_description_keeps_the_direction(kind):
    lower, higher, _ = worlds(kind)
    assert (
        read_world(lower.describe())
        == lower
        != read_world(lower.describe() | {"data.better": "Higher"})
    )
    assert lower.fixed_gaps[0] == 0 < lower.fixed_gaps[1]
    assert "data.better" not in higher.describe()


# Replayed: round 1 and 2 try each machine, and the first never fails.
SURE = be.RecordedMachines([[0] * 20, [1] * 20], better="lower", replay=True)
DELAYS = be.RecordedMachines([[20] * 9, [120] * 9], ["near", "far"], unit="ms", better="lower")


@pytest.mark.parametrize(
    ("rule", "formula", "sentence", "code"),
    [
        # √(3 ln 3 / 2) = 1.2837
        ("ucb", r"«0.000» − \sqrt", "lowest lower bound (−1.284)", "bound = average − √"),
        ("greedy", r"\text{failures}_i", "best average (0.000)", "choose the lowest average"),
        # Beta(1, 2) has the 1/3 quantile 1 − √(2/3) = 0.1835
        ("bayes_ucb", r"Q(\frac{1}{«3»},\, \text{Beta}(«1»,\, «2»))", "(0.184)", "'s 1/t quantile"),
        ("kl_ucb", "down to", "lowest lower bound (0.000)", "the smallest q"),
        ("softmax", r"e^{−\hat{\mu}_i", "the lowest average", "exp(−average"),
        ("thompson:a=3", "Beta}(b + F_i", "is the lowest", "Beta(1 + failures, 3 + successes)"),
        ("exp3", "L_i", "", "its L += x / its chance"),
        ("gradient", "H_i", "", "(b − x)"),
        ("elimination", "radius", "", "average − c > best average + c"),
    ],
)
def test_workings_are_in_the_tables_own_direction(rule, formula, sentence, code):
    game = game_at(SURE, rule, 2, rounds=20)
    why = game.snapshot().followed.explanation
    assert formula in why.formula
    assert sentence in why.sentence
    assert any(code in line.text for line in as_policy(rule).pseudocode(game.env.setting))


def test_perfect_play_counts_the_failures_to_come():
    """With two rounds it expects 13/12 successes, and so 11/12 failures."""
    seen = game_at(SURE, "bayes_optimal", 0, rounds=2).snapshot().followed
    assert seen.belief.bars == pytest.approx([11 / 12] * 2)
    assert seen.belief.lowest_leads
    assert (
        seen.explanation.formula == r"«0.500» (1 + «0.500») + «0.500» \cdot «0.333» \approx «0.917»"
    )
    assert "(0.917) is tied for the lowest" in seen.explanation.sentence


def test_a_bound_in_real_units():
    game = game_at(DELAYS, "ucb", 2)
    snapshot = game.snapshot(reveal=True)
    assert snapshot.followed.belief.scores == pytest.approx([-108.37, -8.37], abs=0.01)
    assert "lowest lower bound (−108.4 ms)" in snapshot.followed.explanation.sentence
    assert (snapshot.standings[0].winnings, snapshot.standings[0].score.regret) == (140, 100)
    agent = game.agents[0]
    asked = PredictionQuestion(agent, agent.move(agent.evidence_after(2), 2)).asked(snapshot)
    assert asked.followed.notes == ("20.00 − 128.37", "120.00 − 128.37")
    assert r"\hat{\mu}_i − \sqrt" in asked.followed.belief.formula
    assert in_phase(game, snapshot, Phase.PAY)[1].startswith("near costs 20 ms.")
    assert "creep down (▼)" in in_phase(game_at(DELAYS, "ucb", 5), snapshot, Phase.SCORE)[1]


def test_a_posterior_is_of_the_failure_rate():
    lower = be.RecordedMachines([[0] * 9, [1] * 9], better="lower")
    game = be.new_game(lower, rounds=9, seed=1, mode="practice")
    game.pull(0), game.pull(1), game.pull(0)
    what_if.take_over(game, 0, 3, "thompson")
    game.seek(2)
    posterior = game.snapshot(1).followed.belief.posterior  # Beta(1, 2) and Beta(2, 1).
    assert posterior.cdf(np.array([0.5, 0.5])) == pytest.approx([0.75, 0.25])
    assert posterior.quantile(np.array([0.75, 0.25])) == pytest.approx([0.5, 0.5])
    assert chance_of_being_best(posterior) == pytest.approx([5 / 6, 1 / 6], abs=1e-3)


@pytest.mark.parametrize("size", [1, 1e-9])
def test_the_lowest_total_takes_a_duel(size):
    world = be.RecordedMachines([[2 * size] * 9, [9 * size] * 9], better="lower")
    for fast in (True, False):
        game = be.new_game(world, ["even_split"], rounds=10, seed=1, mode="duel")
        for _ in range(10):
            game.pull(int((game.env.gaps_at(0) == 0).tolist().index(fast)))
        result = duel_result(game)
        assert result.winners == ((0,) if fast else (1,))
        assert result.best_expected / size == pytest.approx(20)


def test_the_proof_names_the_side_that_failed():
    lower, higher, _ = worlds("rates")
    said = {}
    for seed in range(12):
        ours, theirs = (
            Proof(game_at(world, "ucb:alpha=0.05", ROUNDS, seed=seed).agents[0])
            for world in (lower, higher)
        )
        assert ours.tags().tolist() == theirs.tags().tolist()
        said |= {Tag(tag): ours.view(n, ROUNDS) for n, tag in enumerate(ours.tags())}
    worse, best = said[Tag.OVERESTIMATED], said[Tag.UNDERESTIMATED]
    assert float(re.search(r"ends at (\S+), below its mean, 0.63", worse.sentence)[1]) < 0.63
    assert float(re.search(r"starts at (\S+), above its mean, 0.25", best.sentence)[1]) > 0.25
    assert worse.label(Tag.OVERESTIMATED) == "underestimated"
    assert best.label(Tag.UNDERESTIMATED) == "best overestimated"


def test_the_coach_counts_failures():
    world = be.RecordedMachines([[0] * 9, [1] * 9], better="lower")
    game = be.new_game(world, rounds=40, seed=1, mode="practice")
    for n in range(40):
        game.pull(n % 2)
    said = coach(game)[0].text
    assert re.search(r"which added \S+ failures. Here machine 1 \(0 failures in", said)


def test_a_saved_game_keeps_its_direction():
    game = game_at(DELAYS, "thompson", ROUNDS)
    again = unpack_game(game_bytes(SavedGame(game, ROUNDS))).game
    again.seek(ROUNDS)
    assert again.env.world.lower_is_better
    assert again.snapshot().standings[0].score.regret == 100 * game.snapshot().followed.pulls[1]


@pytest.mark.parametrize("change", [{"data.better": "less"}, {"data.story": "trial"}])
def test_a_direction_that_makes_no_sense_is_refused(change):
    with pytest.raises(be.InputError, match="higher"):
        read_world(worlds("rates")[0].describe() | change)
