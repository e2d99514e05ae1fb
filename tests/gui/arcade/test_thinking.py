import re

import numpy as np
import pytest

from bandit_engine.arcade.ladder import RUNGS, match
from bandit_engine.play.game import Game
from bandit_gui.arcade.thoughts import thought
from tests.gui.arcade.playing import begin_match, pull


def test_how_it_thought_and_the_way_back(launch):
    user = begin_match(launch, "Hopeful Pup")
    table, pup = user.window.arcade.table, user.game.players[1]
    user.press("H")
    assert table.isVisible()
    pull(user, np.argmax, 50)
    result = table.title.text()
    user.click("How did it think?")
    user.press(*["Right"] * 8, "Left", "1")
    shown = [machine.state.pulls for machine in user.window.arcade.thinking.bank.machines]
    assert shown == np.bincount(pup.choices[:7], minlength=5).tolist()
    assert f"machine {pup.choices[7] + 1}" in user.window.arcade.thinking.speech.text().lower()
    user.click("Show the workings")
    assert user.play.why.isVisible() and user.round_text == "Round 7 of 50"
    assert user.play.why.title.text() == f"Why machine {pup.choices[7] + 1} next?"
    user.click("Back to the result")
    assert table.isVisible() and table.title.text() == result
    assert user.window.settings.values.simple


@pytest.mark.parametrize("rung", RUNGS, ids=lambda rung: rung.id)
def test_every_thought_is_true(rung):
    game = Game(match(rung, 3))
    while game.can_pull:
        game.pull(0)
    choices, rewards = game.players[1].choices, game.players[1].rewards
    for now in range(game.last_round):
        game.seek(now)
        said = thought(rung, game.snapshot(1))
        paid = [rewards[:now][choices[:now] == machine] for machine in range(len(game.env))]
        chosen = paid[choices[now]]
        assert re.findall(r"achine (\d)", said)[-1] == str(choices[now] + 1)
        if quoted := re.search(r"(\d+) wins? in (\d+)", said):
            assert quoted.groups() == (f"{chosen.sum():.0f}", str(len(chosen)))
        if leader := re.search(r"(\d) has the better", said):
            assert paid[int(leader[1]) - 1].mean() > chosen.mean()
        if "best record" in said or "favourite" in said:
            assert chosen.mean() == max(each.mean() for each in paid if len(each))
