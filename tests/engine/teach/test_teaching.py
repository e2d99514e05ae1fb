"""What if, the proof, the phases of a round, predictions and the review."""

import math

import numpy as np
import pytest
from hypothesis import strategies as st

from bandit_engine import UCB, InputError, Machines, Thompson, new_game, what_if
from bandit_engine.policies import POLICIES, as_policy
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.proof import Proof, Tag
from bandit_engine.teach.phases import in_phase
from bandit_engine.teach.prediction import PredictionQuestion
from bandit_engine.teach.review import review
from bandit_engine.world.environment import Environment
from tests.tours import TYPICAL_POLICIES, given_toured, toured

PAYOUTS = ["bernoulli", "beta", "gaussian"]


def played(policy, means=(0.4, 0.6, 0.5), payout="bernoulli", rounds=60, seed=2):
    game = new_game(Machines(means, payout), [policy], rounds=rounds, seed=seed)
    game.seek(rounds)
    return game


def choices(game, player=0):
    game.seek(game.last_round)
    return game.snapshot(player).followed.choices.tolist()


@given_toured(
    st.lists(st.integers(0, 20).map(lambda n: n / 20), min_size=2, max_size=5),
    st.sampled_from(PAYOUTS),
    st.floats(0.01, 0.6) | st.floats(0.6, 5),
    st.integers(0, 2**32),
    quick=20,
    tour=150,
)
def test_every_pull_of_a_worse_machine_has_a_true_tag_and_the_ledger_holds(
    means, payout, alpha, seed
):
    rounds, variance = 200, 1 if payout == "gaussian" else 0.25
    game = played(UCB(alpha=alpha), means, payout, rounds, seed)
    seen, proof = game.snapshot().followed, Proof(game.players[0]).view(rounds, rounds)
    best, paid = means.index(max(means)), [[] for _ in means]
    for t, (machine, reward, tag) in enumerate(
        zip(seen.choices, seen.rewards, proof.tags, strict=True), 1
    ):
        gap = max(means) - means[machine]
        if gap == 0:
            assert tag == Tag.BEST
        elif not paid[machine]:
            assert tag == Tag.FIRST
        else:
            own, top = (
                math.sqrt(2 * variance * alpha * math.log(t) / len(paid[m]))
                for m in (machine, best)
            )
            assert {
                Tag.OVERESTIMATED: np.mean(paid[machine]) - own > means[machine] - 1e-9,
                Tag.UNDERESTIMATED: np.mean(paid[best]) + top < means[best] + 1e-9,
                Tag.TOO_FEW: len(paid[machine])
                <= 8 * variance * alpha * math.log(t) / gap**2 + 1e-9,
            }[tag]
        paid[machine].append(reward)
    for machine, mean in enumerate(means):
        if mean < max(means):
            u = 8 * variance * alpha * math.log(rounds) / (max(means) - mean) ** 2
            assert proof.thresholds[machine] == pytest.approx(u)
            assert proof.counts[machine].sum() == len(paid[machine]) <= proof.allowed(machine)


def test_lowering_alpha_makes_failures_appear():
    def failures(alpha):
        games = (played(UCB(alpha=alpha), (0.6, 0.5), rounds=200, seed=seed) for seed in range(20))
        return sum(Proof(game.players[0]).next_failure(-1) is not None for game in games)

    assert failures(3) == 0 and failures(0.1) >= 8


@pytest.mark.parametrize("payout", PAYOUTS)
@pytest.mark.parametrize("policy", ["ucb", "thompson", "epsilon_greedy"])
def test_a_forced_pull_keeps_the_past_and_leaves_a_ghost(policy, payout):
    game = played(policy, payout=payout)
    before = game.snapshot()
    old, other = choices(game), (int(before.followed.choices[19]) + 1) % 3
    version = what_if.force_pull(game, 0, 20, other)
    assert choices(game)[:20] == [*old[:19], other]
    after = game.snapshot()
    assert (
        after.edited and after.standings[0].before_edit.regret == before.standings[0].score.regret
    )
    game.seek(19)
    assert "An edit forced" in game.snapshot().followed.explanation.sentence
    game.restore(version)
    assert choices(game) == old and not game.edited


def test_a_changed_payout_is_one_pull_of_one_player():
    game = new_game([0, 1], ["greedy", "greedy"], rounds=30, seed=1)
    game.seek(30)
    what_if.change_payout(game, 0, choices(game).index(0) + 1, 1)
    # Both averages are now 1, so it may try the dud once more, which then pays its dealt 0.
    game.seek(30)
    edited, untouched = game.snapshot().standings
    assert edited.winnings == 30 - edited.score.regret + 1 and untouched.winnings == 29


def test_a_change_of_parameter_holds_from_its_round_on():
    game = played("ucb", rounds=200)
    old = choices(game)
    what_if.change_parameters(game, 0, 50, UCB(alpha=0.01))
    assert choices(game)[:49] == old[:49] and choices(game) != old
    assert game.snapshot().standings[0].label == "UCB (α = 0.01) from round 50"
    for cursor, alpha in ((48, "«3»"), (49, "«0.01»")):
        game.seek(cursor)
        assert alpha in game.snapshot().followed.explanation.formula


def practice(pulls):
    game = new_game([0, 1], mode="practice", seed=1)
    for machine in pulls:
        game.pull(machine)
    return game


@pytest.mark.parametrize("name", POLICIES)
def test_an_agent_takes_over_a_history_or_says_that_it_cannot(name):
    game, policy = practice([0, 0, 1, 1] + [0] * 10), as_policy(name)
    lotteries = "exp3", "exp3_ix", "gradient"
    planners = "elimination", "explore_then_commit", "successive_rejects", "sequential_halving"
    if name in lotteries + planners:
        with pytest.raises(InputError, match="cannot continue"):
            what_if.take_over(game, 0, 5, policy)
        assert len(game.players) == 1 and game.round == 14
    else:
        what_if.take_over(game, 0, 5, policy)
        assert choices(game, 1)[:4] == [0, 0, 1, 1]
        better = sum(choices(game, 1)[4:])
        assert better == 5 if name == "even_split" else better >= 6


def test_an_edit_of_a_persons_game_keeps_their_later_pulls():
    game = practice([0, 0, 1])
    what_if.force_pull(game, 0, 1, 1)
    assert choices(game) == [1, 0, 1]
    with pytest.raises(InputError, match="0 or 1"):
        what_if.change_payout(game, 0, 1, 0.5)


def test_the_phases_show_one_thing_at_a_time():
    game = played("ucb", (0, 1))
    game.seek(2)
    score, choose, pay = (in_phase(game, game.snapshot(), p)[0].followed for p in list(Phase)[1:4])
    rise = math.sqrt(1.5 * math.log(3)) - math.sqrt(1.5 * math.log(2))
    assert score.next_choice is None and score.notes == (f"▲ {rise:.3f}",) * 2
    assert choose.next_choice == pay.last_choice == 1 and pay.pulls.tolist() == [1, 1]
    game.seek(3)
    update = in_phase(game, game.snapshot(), Phase.UPDATE)[0].followed
    assert update.pulls.tolist() == [1, 2] and update.belief.scores[0] == score.belief.scores[0]


@pytest.mark.parametrize("name", toured(POLICIES, *TYPICAL_POLICIES))
def test_every_policy_can_be_seen_in_every_phase(name):
    game = played(name, (0.3, 0.7), rounds=12)
    for cursor in range(13):
        game.seek(cursor)
        for phase in list(Phase)[1:]:
            sentence = in_phase(game, game.snapshot(), phase)[1]
            assert sentence.endswith(".") and "nan" not in sentence.split()


def question(game, cursor):
    agent = game.players[0]
    game.seek(cursor)
    return PredictionQuestion(agent, agent.move(agent.evidence_after(cursor), cursor))


def test_any_tied_machine_is_right():
    game = played("ucb", (1, 1, 0))
    assert [question(game, 3).judge(guess).right for guess in range(3)] == [True, True, False]


def test_a_random_round_is_no_tie():
    game = played("epsilon_greedy:epsilon=1", (1, 0, 0))
    assert sum(question(game, 10).judge(guess).right for guess in range(3)) == 1


def test_thompsons_question_hides_the_draw_and_redraws_match_the_chances():
    game = played(Thompson(), (1, 0))
    asked = question(game, 1)
    seen = asked.asked(game.snapshot()).followed
    assert (seen.belief.scores, seen.next_choice, len(seen.choices)) == (None, None, 1)
    # After one win of machine 1, or one loss of machine 2, machine 1 is best with chance 2/3.
    assert seen.notes == ("67%", "33%")
    asked.redraw(3000)
    assert asked.redraw_wins[0] / 3000 == pytest.approx(2 / 3, abs=4 * 0.48 / math.sqrt(3000))


def test_the_review_knows_only_the_persons_past():
    done = review(
        Environment(Machines([0, 1]), 1, 0, 3), np.array([0, 1, 0]), np.array([0.0, 1, 0])
    )
    assert done.ucb_choices == ((0, 1), (1,), (1,))
    assert done.thompson_chances[:, 0] == pytest.approx([1 / 2, 1 / 3, 1 / 6], abs=1e-3)


@pytest.mark.parametrize("payout", toured(PAYOUTS, "bernoulli"))
@pytest.mark.parametrize("name", toured(POLICIES, "ucb", "thompson", "epsilon_greedy", "exp3"))
def test_every_round_can_be_guessed_and_looked_into_after_any_edit(name, payout):
    means = (0.3, 0.7) if name == "bayes_optimal" else (0.3, 0.7, 0.5)
    edits = [
        lambda game: None,
        lambda game: what_if.force_pull(game, 0, 2, choices(game)[0]),
        lambda game: what_if.take_over(game, 0, 2, Thompson()),
        lambda game: what_if.take_over(game, 1, 3, as_policy(name)),
    ]
    for edit in edits:
        try:
            game = new_game(
                Machines(means, payout),
                [name, "exp3" if payout != "gaussian" else "gradient"],
                rounds=6,
                seed=2,
            )
            game.seek(6)
            edit(game)
        except InputError:
            continue
        for style_index, player in enumerate(game.players):
            for cursor in range(6):
                game.seek(cursor + 1)
                author = player.author_of(cursor)
                asked = PredictionQuestion(
                    author, author.move(author.evidence_after(cursor), cursor)
                )
                verdicts = [asked.judge(guess).right for guess in range(len(means))]
                assert verdicts[player.choices[cursor]]
                for phase in list(Phase)[1:]:
                    assert "nan" not in in_phase(game, game.snapshot(style_index), phase)[1].split()
