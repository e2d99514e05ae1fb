"""Every policy, and all that is said of it, with late news, names and real units."""

import re
from dataclasses import replace

import numpy as np
import pytest

from bandit_engine import UCB, Game, InputError, Machines, RecordedMachines, new_game, simulate
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.units import Units
from bandit_engine.knowledge.voice import Voice
from bandit_engine.knowledge.words import STORIES
from bandit_engine.policies import POLICIES, Exp3, Greedy, Thompson
from bandit_engine.policies.explanation import Move
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.proof import FAILURES, Proof
from bandit_engine.replay import record_run
from bandit_engine.setups import Mode, Setup
from bandit_engine.teach.phases import in_phase
from bandit_engine.teach.prediction import PredictionQuestion
from bandit_engine.teach.review import review
from bandit_engine.world.environment import Environment
from tests.engine.policies.test_policy_contract import LEAST_ROUNDS, REFUSED, typeset
from tests.engine.world.test_worlds import GRAMS, WORLDS
from tests.helpers import evidence
from tests.tours import TYPICAL_POLICIES, toured

CANNOT_WAIT = {"explore_then_commit", "elimination", "bayes_optimal", *LEAST_ROUNDS}
DIETS = RecordedMachines(GRAMS, ["oats", "rye"], unit="grams")
EVERY_WORLD = WORLDS | {"diets": DIETS}


def plays(name, world):
    setting = world.setting(30)
    payout = "bernoulli" if setting.binary else "beta" if setting.bounded else "gaussian"
    return (name, payout) not in REFUSED and (world.batch == 1 or name not in CANNOT_WAIT)


def watched(world, policy, cursor, rounds=30):
    game = new_game(world, [policy], rounds=rounds, seed=1)
    game.seek(cursor)
    return game


@pytest.mark.parametrize("name", sorted(CANNOT_WAIT))
def test_batches_are_refused_by_name(name):
    with pytest.raises(InputError, match=f"{POLICIES[name].title} cannot play with batches"):
        simulate(Machines([0.4, 0.6], batch=2), [name], rounds=10)


PAIRS = [(n, k) for n in POLICIES for k, w in EVERY_WORLD.items() if plays(n, w)]


@pytest.mark.parametrize(
    ("name", "kind"),
    toured(
        PAIRS, *((n, k) for n, k in PAIRS if n == "ucb" or (n in TYPICAL_POLICIES and k == "diets"))
    ),
)
def test_a_run_opens_as_a_game_that_is_explained_in_every_round(name, kind):
    [result] = simulate(EVERY_WORLD[kind], [name], rounds=30, runs=20, seed=3)
    world, recording = record_run(result.job, 20, 11)
    game = Game(Setup(Mode.WATCH, world, (name,), 30, 3, run=11), [recording])
    game.seek(30)
    [agent] = game.agents
    assert agent.regret[30] == pytest.approx(result.regrets[11])
    for index in range(30):
        move = agent.move(agent.evidence_after(index), index)
        why = agent.policy.explain(move)
        assert move.choice in move.candidates
        assert re.findall("explores|exploits", why.sentence) == [why.motive]
        called = world.names[move.choice] or f"achine {move.choice + 1}"
        assert called in why.sentence and len(why.sentence) <= 240
        assert not re.search(r"\b(nan|inf)\b", why.sentence + why.formula)
        assert "untried" not in why.sentence or not move.seen.all_pulls[move.choice, 0]
    if kind == "diets":
        assert not re.search(r"[\\{}_^]", "".join(typeset(why.formula).element.itertext()))
    assert all(len(line.text) <= 64 for line in agent.policy.pseudocode(game.env.setting))


def test_exp3_weighs_a_late_loss_by_the_chance_that_drew_it():
    seen = Exp3().start(Setting(2, 100, batch=3))
    for _ in range(3):
        Exp3().learn(seen, np.array([0]), np.array([0.0]), None)
    assert seen.memory["losses"][:, 0].tolist() == [6, 0]
    assert seen.memory["chances"][0, 0] == pytest.approx(1 / (1 + np.exp(6 * 0.0832555)))


def test_ucb_says_why_it_repeats_itself_and_thompson_does_not():
    world = Machines([0.9, 0.1], batch=10)
    first, later = (watched(world, "ucb", n).snapshot().followed.explanation for n in (10, 14))
    assert "repeats" not in first.sentence and "repeats itself" in later.sentence
    assert r"\ln «11»" in later.formula
    sentence = watched(world, "thompson", 14).snapshot().followed.explanation.sentence
    assert sentence.endswith("it is waiting for news of 4 pulls.")


def test_an_explanation_has_names_and_real_units():
    seen = UCB().start(DIETS.setting(30))
    for machine, grams in [(0, 210), (1, 305.5)] + [(1, 305.5)] * 20:
        seen.record(np.array([machine]), np.array([(grams - 180) / 125.5]))
    why = UCB().explain(Move(seen, UCB().decide(seen, None), 0))
    # 210 + 125.5 √(3 ln 23 / 2), and 305.5 + 125.5 √(3 ln 23 / 42).
    assert why.sentence == (
        "rye has a better average (305.5 against 210 grams), but after 1 pull oats has the "
        "higher upper bound (482.2 against 364.9 grams), so UCB explores."
    )
    assert why.formula.endswith(r"«2.408» \; \text{scaled} \to «482.2» \; \text{grams}")


def test_a_story_has_its_words_and_a_low_rate_its_digits():
    seen = evidence(Greedy(), (376, 369), (4, 2))
    seen.setting = replace(seen.setting, names=("A", "B"), words=STORIES["headlines"])
    why = Greedy().explain(Move(seen, Greedy().decide(seen, None), 0))
    assert "headline A has the best average (0.0106)" in why.sentence and "«0.0106»" in why.formula


def test_a_name_is_short_and_never_stands_for_another_machine():
    names = ("x" * 100 + "a", "x" * 100 + "b", "1", "y" * 100, "", "Ad 6")
    said = [Voice(Setting(6, 9, names=names)).name(each) for each in range(6)]
    assert said == ["machine 1", "machine 2", "machine “1”", f"“{'y' * 23}…”", "machine 5", "Ad 6"]


def test_a_belief_in_units():
    belief = Thompson().belief(evidence(Thompson(), (1, 0), (1, 0)), None).in_units(Units(100, 60))
    assert belief.estimates == pytest.approx([140, 130])
    assert belief.posterior.density(np.array([130, 130])) == pytest.approx([1 / 60, 1 / 60])
    assert belief.posterior.cdf(np.array([130, 130])) == pytest.approx([0.25, 0.5])


def test_the_phases_tell_only_what_is_reported():
    def told(cursor, phase):
        game = watched(Machines([1, 1], batch=10), "ucb", cursor, rounds=25)
        return in_phase(game, game.snapshot(), phase)

    waiting, sentence = told(3, Phase.PAY)
    assert "until round 10" in sentence and np.isnan(waiting.followed.last_payouts).all()
    assert waiting.followed.unreported.sum() == 4
    assert "pays 1. It is reported with the 9 pulls before it." in told(9, Phase.PAY)[1]
    assert "Nothing is reported until round 25" in told(22, Phase.UPDATE)[1]
    assert told(25, Phase.UPDATE)[1].startswith("The results of 5 pulls come in")
    scored, sentence = told(23, Phase.SCORE)
    assert sentence.endswith("20 reported pulls, t = 21.") and not any(scored.followed.notes)


def test_phases_and_verdicts_have_names_and_units():
    game = watched(RecordedMachines([[210], [305.5]], ["oats", "rye"], unit="grams"), "greedy", 5)
    assert in_phase(game, game.snapshot(), Phase.PAY)[1].startswith("rye pays 305.5 grams.")
    updated, sentence = in_phase(game, game.snapshot(), Phase.UPDATE)
    assert sentence == "rye now has 4 pulls, and its average is 305.5 grams."
    assert updated.followed.belief.estimates.tolist() == [210, 305.5]
    [agent] = game.agents
    question = PredictionQuestion(agent, agent.move(agent.evidence_after(5), 5))
    assert question.judge(0).sentence == "It is rye, not oats."


@pytest.mark.parametrize(
    ("world", "rewards"),
    [
        (Machines([1, 0], batch=2), [1, 0, 1, 0, np.nan]),
        (RecordedMachines([[300, 250], [200]], batch=2), [300, 200, 300, 200, np.nan]),
    ],
)
def test_a_review_knows_only_what_was_reported(world, rewards):
    done = review(Environment(world, 1, 0, 9), np.array([0, 1, 0, 1, 0]), np.array(rewards))
    assert done.ucb_choices == ((0, 1), (0, 1), (0,), (0,), (0,))
    expected = [1 / 2, 1 / 2, 5 / 6, 5 / 6, 19 / 20]
    assert done.thompson_chances[:, 0] == pytest.approx(expected, abs=2e-3)


def test_the_proof_is_the_same_in_any_units():
    worlds = DIETS, RecordedMachines((np.array(GRAMS) - 180) / 125.5)
    failures = 0
    for seed in range(12):
        games = [new_game(world, [UCB(0.05)], rounds=40, seed=seed) for world in worlds]
        real, plain = (game.seek(40) or Proof(game.players[0]) for game in games)
        assert real.tags().tolist() == plain.tags().tolist() and real.view(40, 40).holds
        np.testing.assert_allclose(real.thresholds, plain.thresholds)
        for index in np.flatnonzero(np.isin(real.tags(), FAILURES)).tolist():
            failures += 1
            assert re.search(r"its mean, (220|241\.8\d*) grams\.$", real.view(index, 40).sentence)
    assert failures
