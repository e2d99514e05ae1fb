from itertools import cycle

import numpy as np
import pytest

from bandit_engine.arcade import closest_policy
from bandit_engine.arcade.coach import RemarkKind, coach, remarks
from bandit_engine.arcade.player_beliefs import PlayerBeliefs
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.payout_models import BoundedPayouts
from bandit_engine.knowledge.units import Units
from bandit_engine.knowledge.words import STORIES
from bandit_engine.play.game import new_game
from bandit_engine.world.machines import Machines
from benchmarks.ladder import GOOD, coached, deal, false_blame, ladder_deal


def script(choices, *patterns):
    """Each machine pays its pattern, over and over."""
    piles = [cycle(pattern) for pattern in patterns]
    return np.array(choices), np.array([float(next(piles[choice])) for choice in choices])


def said(setting, game, **options):
    return {remark.kind: remark for remark in remarks(setting, *game, **options)}


def blames(setting, game, **options):
    return {kind for kind in said(setting, game, **options) if kind.blames}


HASTY = script([1, 1] + [0] * 98, "100", "0")
RESTLESS = script([0, 1] * 30, "11110", "00001")


def test_giving_up_after_two_losses():
    remark = said(Setting(2, 100), HASTY)[RemarkKind.GAVE_UP]
    assert remark.text.startswith("You gave up on machine 2 after two losses.")
    assert f"With {101 - remark.round} rounds to go" in remark.text
    assert 3 <= remark.round < 30


def test_giving_up_is_right_beside_a_fine_machine_or_near_the_end():
    assert not blames(Setting(2, 100), script([1, 1] + [0] * 98, "11110", "0"))
    assert not blames(Setting(2, 14), script([1, 1] + [0] * 12, "100", "0"))


def test_never_trying_one_unless_the_favourite_hardly_loses():
    remark = said(Setting(3, 50), script([0] * 50, "10"))[RemarkKind.NEVER_TRIED]
    assert remark.text.startswith("You never tried machines 2 and 3.")
    remark = said(Setting(2, 50), script([0] * 50, "10"))[RemarkKind.NEVER_TRIED]
    assert remark.text.startswith("You never tried machine 2.")
    assert not blames(Setting(3, 50), script([0] * 50, "1"))


def test_exploring_on_is_blamed_only_while_means_stand_still():
    remark = said(Setting(2, 60), RESTLESS)[RemarkKind.KEPT_EXPLORING]
    assert RESTLESS[0][remark.round - 1] == 1
    before = RESTLESS[1][: remark.round - 1 : 2]
    assert f"over machine 1 ({before.sum():.0f} wins in {len(before)} pulls)" in remark.text
    assert not blames(Setting(2, 60), RESTLESS, means_move=True)


def test_payouts_not_yet_reported_are_not_held_against_the_player():
    assert not blames(Setting(2, 60, batch=60), RESTLESS)
    assert PlayerBeliefs(Setting(2, 60, batch=25), *RESTLESS).pulls.sum(axis=1).tolist() == (
        [0] * 25 + [25] * 25 + [50] * 10
    )


def test_switching_after_every_loss():
    choices, rewards = script([0, 0, 0, 0, 1] * 12, "1110", "0")
    remark = said(Setting(2, 60), (choices, rewards))[RemarkKind.SWITCHED]
    assert remark.text.startswith("You switched after every loss.")
    assert (choices[remark.round - 2], rewards[remark.round - 2]) == (0, 0)


def test_praise_is_for_sound_play_alone():
    sound = script([0, 1, 2] * 3 + [0] * 21, "1110", "0", "001")
    assert "all of your 10 choices" in remarks(Setting(3, 30), *sound)[0].text
    assert RemarkKind.PRAISE not in said(Setting(2, 100), HASTY) | said(Setting(2, 60), RESTLESS)


def test_it_speaks_in_the_storys_words_and_real_units():
    story = Setting(2, 100, names=("Cats", "Dogs"), words=STORIES["headlines"])
    text = said(story, HASTY)[RemarkKind.GAVE_UP].text
    assert "Dogs after 0 clicks in 2 views" in text
    assert "readers to go" in text
    yields = Setting(2, 60, BoundedPayouts(), units=Units(100, 50, "kg"))
    text = said(yields, script([0, 1] * 30, [145], [105]))[RemarkKind.KEPT_EXPLORING].text
    assert "machine 2 (an average of 105 kg in" in text


def test_the_chance_of_being_best_matches_the_integral():
    # Beta(2, 1) lies above Beta(1, 2) with chance 5/6.
    beliefs = PlayerBeliefs(Setting(2, 3), *script([0, 1, 0], "1", "0"))
    assert beliefs.chances_of_best[2, 0] == pytest.approx(5 / 6, abs=0.05)


@pytest.mark.parametrize("player", GOOD)
def test_good_players_get_no_blame(player):
    uniform = deal(np.random.default_rng(5).random((2, 30)), 60)
    for dealt in (uniform,) if player == "bayes_optimal" else (uniform, ladder_deal(0, 30)):
        assert coached(player, dealt)["blame"] == 0


@pytest.mark.parametrize(
    ("player", "name"),
    [
        ("greedy", closest_policy.GREEDY),
        ("epsilon_greedy:epsilon=0.3", closest_policy.EPSILON_GREEDY),
        ("ucb", closest_policy.UCB),
        ("thompson", closest_policy.THOMPSON),
        ("epsilon_greedy:epsilon=1,initial=0", closest_policy.RANDOM),
    ],
)
def test_a_rule_is_recognised_and_never_taken_for_another(player, name):
    found = coached(player, deal(np.tile([[0.3], [0.4], [0.5], [0.6]], 10), 200))
    assert found[name] >= 7
    assert set(found) - {"blame", *RemarkKind} == {name}


def test_taking_turns_is_like_no_rule():
    turns = script([0, 1, 2] * 20, "1110", "0", "001")
    assert RemarkKind.LIKENESS not in said(Setting(3, 60), turns)


@pytest.mark.parametrize("payout", ["bernoulli", "beta", "gaussian"])
def test_any_game_gets_at_most_three_remarks_and_a_duel_none_until_it_ends(payout):
    machines = Machines([0, 0.5, 1, 1], payout, batch=3)
    game = new_game(machines, ["ucb"], rounds=200, seed=1, mode="duel")
    for machine in np.random.default_rng(1).integers(3, size=150):
        game.pull(int(machine))
    assert coach(game) == ()
    game.resign()
    assert 1 <= len(coach(game)) <= 3
    assert all(1 <= remark.round <= 150 for remark in coach(game))
    assert coach(new_game(machines, mode="practice", seed=1)) == ()


def test_a_long_game_is_judged_on_its_start_but_a_late_return_is_seen():
    choices = [1, 1] + [0] * 5000
    assert (
        "first 1,000 rounds" in said(Setting(2, 5003), script(choices, "100", "0"))["gave up"].text
    )
    assert not blames(Setting(2, 5003), script([*choices, 1], "100", "0"))


def test_a_first_look_at_each_machine_is_not_the_slip():
    game = script([0, 1, 2, 3, 4] + [1] * 45, "1", "001", "0", "0", "0")
    assert said(Setting(5, 50), game)[RemarkKind.GAVE_UP].round == 6


def test_taking_turns_to_the_end_is_remarked_on_only_if_one_machine_led():
    turns = [0, 1, 2, 3, 4] * 10
    game = script(turns, "10110", "01000", "00100", "01001", "00010")
    remark = said(Setting(5, 50), game)[RemarkKind.TOOK_TURNS]
    assert remark.text.startswith("You shared your pulls out evenly to the end")
    assert "over machine 1" in remark.text and turns[remark.round - 1] != 0
    late_start = script([1, 1, 2] + [0, 1, 2] * 6, "100", "0001", "11011")
    assert RemarkKind.TOOK_TURNS in said(Setting(3, 21), late_start)
    assert not blames(Setting(5, 50), script(turns, *["10"] * 5))


@pytest.mark.parametrize("payout", ["beta", "gaussian"])
def test_good_players_get_no_blame_on_amounts(payout):
    assert not any(false_blame(payout, games=6, seed=3).values())


def test_on_amounts_a_fine_favourite_excuses_what_a_poor_one_does_not():
    amounts = Setting(3, 50, BoundedPayouts())
    assert not blames(amounts, script([0] * 50, [0.9, 0.95]))
    assert blames(amounts, script([0] * 50, [0.2, 0.4])) == {RemarkKind.NEVER_TRIED}
    assert RemarkKind.GAVE_UP in blames(amounts, script([1, 2] + [0] * 48, [0.1, 0.4], [0.9], [0]))
