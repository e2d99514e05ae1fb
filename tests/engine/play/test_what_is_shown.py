"""What a snapshot shows after a resignation, an edit or a question."""

import numpy as np
import pytest

from bandit_engine import what_if
from bandit_engine.play.game import Game, new_game
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.rounds.players import Recording
from bandit_engine.setups import Mode, Setup
from bandit_engine.teach.prediction import PredictionQuestion
from bandit_engine.world.machines import Machines


def test_resigning_brings_the_waiting_payouts_to_every_players_machines():
    agents = ["ucb", "thompson", "exp3"]
    game = new_game(Machines((1.0, 1.0), batch=10), agents, rounds=50, seed=1, mode="duel")
    for pull in range(13):
        game.pull(pull % 2)
    assert game.snapshot().followed.unreported.sum() == 3
    game.resign()
    for player in range(4):
        snapshot = game.snapshot(player)
        assert snapshot.followed.totals.sum() == snapshot.followed_standing.winnings == 13
        assert not snapshot.followed.unreported.any()
    game.seek(12)
    assert game.snapshot().followed.unreported.sum() == 2


def test_two_files_of_one_name_are_no_twins_but_are_told_apart():
    files = OwnPolicy("p.py", b"one"), OwnPolicy("p.py", b"other")
    log = Recording(np.zeros(10, np.intp), np.ones((10, 4, 1)))
    game = Game(Setup(Mode.WATCH, Machines((0.2, 0.8)), files, 10, 1), [log, log])
    assert [agent.copy_number for agent in game.agents] == [0, 0]
    assert [row.label for row in game.snapshot().standings] == ["p.py", "p.py #2"]


def test_a_forced_pull_is_explained_by_the_machines_name():
    game = new_game(Machines((0.2, 0.8), names=("rye", "oats")), ["ucb"], seed=1)
    game.seek(5)
    other = 1 - int(game.players[0].choices[3])
    what_if.force_pull(game, 0, 4, other)
    game.seek(3)
    sentence = game.snapshot().followed.explanation.sentence
    assert sentence.startswith(f"An edit forced {('rye', 'oats')[other]}:")


@pytest.mark.parametrize("policy", ["ucb", "ucb-tuned", "kl-ucb", "moss", "bayes-ucb"])
def test_a_question_leaves_out_the_scores_and_the_intervals_that_end_in_them(policy):
    game = new_game([0.3, 0.5, 0.7], [policy], seed=1)
    game.seek(20)
    agent, plain = game.players[0], game.snapshot()
    belief = (
        PredictionQuestion(agent, agent.move(agent.evidence_after(20), 20))
        .asked(plain)
        .followed.belief
    )
    assert belief.scores is None and belief.interval is None
    assert belief.estimates.tolist() == plain.followed.belief.estimates.tolist()


@pytest.mark.parametrize("seed", [6, 43])
def test_adding_up_the_shown_terms_always_answers_the_question(seed):
    game = new_game([0.3, 0.5, 0.7], ["ucb"], rounds=200, seed=seed)
    for cursor in range(3, 200):
        game.seek(cursor)
        agent = game.players[0]
        question = PredictionQuestion(agent, agent.move(agent.evidence_after(cursor), cursor))
        notes = question.asked(game.snapshot()).followed.notes
        sums = [sum(map(float, note.split(" + "))) for note in notes]
        assert question.judge(int(np.argmax(sums))).right
