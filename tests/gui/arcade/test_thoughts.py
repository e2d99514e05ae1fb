import re

import numpy as np
import pytest

from bandit_engine.arcade.reasoning import Mind
from bandit_engine.play.game import Game
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.machines import Machines
from bandit_gui.arcade.thoughts import captions, description, thought
from tests.gui.arcade.thinking import RUNG, facts
from tests.tours import toured

ROUNDS = 16
# How many wordings each opponent has. The games below must bring out every one.
WORDINGS = {
    "random": 1,
    "explore_then_commit": 5,
    "ucb": 4,
    "epsilon_greedy": 5,
    "thompson": 2,
    "bayes_ucb": 4,
    "bayes_optimal": 6,
}


def rounds_of(rung):
    for seed, means in enumerate([[0.5, 0.5], [0.3, 0.5, 0.6], [0, 0, 0], [0.8, 0.7, 0.2]] * 3):
        game = Game(Setup(Mode.DUEL, Machines(means), (rung.policy,), ROUNDS, seed))
        while game.can_pull:
            game.pull(0)
        mind = Mind(rung, game.snapshot(1))
        for now in range(ROUNDS):
            game.seek(now)
            yield mind.at(game.snapshot(1)), facts(rung, game)


def claims(rung, said, known):
    """Each phrase, and whether it would be true to say it now."""
    choice, pulls, records, chances = known.choice, known.pulls, known.records, known.chances
    named = [int(number) - 1 for number in re.findall(r"achine (\d)", said)]
    first, now = named[0], pulls.sum()
    listing = re.search(r"machines ((\d|, | and (?=\d))+)", said)
    tied = listing and [int(number) - 1 for number in re.findall(r"\d", listing[1])]
    alone, best = known.highest == [choice], records[choice] == np.fmax.reduce(records)
    trials = getattr(rung.policy, "m", 0) * len(pulls)
    teaches = known.scores - chances
    return {
        r"achine \d": named[-1] == choice,
        r"machines \d": tied == known.highest and choice in tied,
        r"\d+ wins? in": re.search(rf"\b{known.wins[choice]:.0f} wins? in {pulls[choice]} ", said),
        "not tried|no pulls yet|sniff": not pulls[choice],
        "better record": records[first] > records[choice],
        "No record beats|the best record|liked anyway": best,
        "is my favourite|stands highest|to the top|came out highest|has the highest": alone,
        "has had only": f"only {pulls[choice]} pull" in said and pulls[choice] < pulls[first],
        "no hope at all": not known.scores.any(),
        "A whim|a whim": known.whim,
        "No whim|sniff": not known.whim,
        "gets a trial": now < trials
        and pulls[choice] == pulls.min()
        and f"of {trials // len(pulls)} pulls" in said,
        "trials are over": now == trials,
        "never pull another": alone,
        "staying with": now > trials and choice in known.highest,
        "last coin": now == ROUNDS - 1,
        "likelier to win now": chances[first] > chances[choice],
        "just as likely": first != choice and chances[first] == chances[choice],
        "teaches me": alone and teaches[choice] > teaches[first],
        "likeliest": alone and (chances >= chances[choice]).sum() == 1,
    }


@pytest.mark.parametrize("name", toured(RUNG, "ucb", "epsilon_greedy"))
def test_every_thought_is_true_and_agrees_with_the_figures(name):
    rung, wordings = RUNG[name], set()
    for reasoning, known in rounds_of(rung):
        said = thought(reasoning)
        for phrase, is_true in claims(rung, said, known).items():
            assert is_true or not re.search(phrase, said), (phrase, said, known)
        wordings.add(re.sub(r"no pulls yet|\d+ wins? in \d+|pulls?|\d(, \d)*|\s", "", said))
        assert re.findall(r"Machine (\d): [^M]*chosen", description(reasoning)) == [
            str(known.choice + 1)
        ]
        if rung.id != "random":
            assert reasoning.scores == pytest.approx(known.scores, nan_ok=True)
            assert np.nanmax(known.scores, initial=0, where=known.scores < np.inf) <= (
                reasoning.ceiling + 1e-9
            )
        if rung.id in ("ucb", "thompson", "bayes_ucb", "bayes_optimal"):
            shown = [texts[0] for texts in captions(reasoning)]
            alike = [machine for machine, text in enumerate(shown) if text == shown[known.choice]]
            assert alike == known.highest, shown
    assert len(wordings) == WORDINGS[rung.id], wordings
