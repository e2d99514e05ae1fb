import re
from functools import cache
from itertools import cycle

import numpy as np
import pytest

from bandit_engine import what_if
from bandit_engine.arcade.coach import RemarkKind, coach
from bandit_engine.arcade.move_grades import turning_point
from bandit_engine.play.game import new_game
from bandit_engine.play.presets import stories
from bandit_engine.world.machines import Machines
from bandit_engine.world.recorded import RecordedMachines


def played(world, choices, rounds=None, seed=1):
    game = new_game(world, rounds=rounds or len(choices), seed=seed, mode="practice")
    for choice in choices:
        game.pull(int(choice))
    return game


def scripted(choices, *patterns, rounds=None):
    """The remarks on a game in which each machine pays its pattern, over and over."""
    game = played([0.5] * len(patterns), choices, rounds)
    piles = [cycle(pattern) for pattern in patterns]
    game.person.rewards[: len(choices)] = [int(next(piles[choice])) for choice in choices]
    return coach(game)


def of_policy(policy, means, rounds, seed):
    watched = new_game(means, [policy], rounds=rounds, seed=seed)
    watched.seek(rounds)
    return played(means, watched.players[0].choices[:rounds], seed=seed)


def texts(remarks):
    return [remark.text for remark in remarks]


def kinds(remarks):
    return [remark.kind for remark in remarks]


@cache
def plain_value(records, left):
    return max(plain_worth(records, left, n) for n in range(len(records))) if left else 0


def plain_worth(records, left, machine):
    (wins, pulls), others = records[machine], records[:machine] + records[machine + 1 :]
    win, loss = (
        plain_value(tuple(sorted([*others, (wins + x, pulls + 1)])), left - 1) for x in (1, 0)
    )
    return loss + (wins + 1) / (pulls + 2) * (1 + win - loss)


def plainly(choices, rewards, machines):
    """The records before each pull, and what each pull gave away, by the definition."""
    records, history, given_away = [(0, 0)] * machines, [], []
    for index, (choice, reward) in enumerate(zip(choices, rewards, strict=True)):
        history.append(now := tuple(records))
        left = len(choices) - index
        given_away.append(plain_value(now, left) - plain_worth(now, left, choice))
        records[choice] = now[choice][0] + int(reward), now[choice][1] + 1
    return history, np.array(given_away).round(10)


# Within reach of perfect play.


@pytest.mark.parametrize(
    ("choices", "patterns", "opening", "ending"),
    [
        ([0] * 12, ("100", "0"), "You never tried machine 2. Good or bad, it was worth", "wins."),
        ([0] * 8 + [1] * 4, ("0", "1"), "You stayed too long", "leave machine 1 (0 wins in"),
        ([0, 0, 0, 0, 1] * 2 + [0, 0], ("1110", "0"), "You switched too soon after a loss", ""),
        ([0, 1] * 4 + [0] * 4, ("1", "0"), "You explored too long", "machine 1 ("),
        ([0, 0, 1] * 4, ("1", "0"), "You explored too much", "machine 1 ("),
        ([0] * 11 + [1], ("1", "0"), "You explored too late", "(11 wins in 11 pulls)"),
        ([0, 0] + [1] * 10, ("0", "1"), "You explored too little", "(untried) was worth a try"),
    ],
)
def test_one_habit_is_named_with_all_that_it_cost(choices, patterns, opening, ending):
    piles = [cycle(pattern) for pattern in patterns]
    _, given_away = plainly(choices, [next(piles[choice]) for choice in choices], 2)
    first = scripted(choices, *patterns)[0]
    assert first.text.startswith(opening) and ending in first.text and first.kind.blames
    assert first.round == turning_point(given_away) + 1
    cost = given_away.sum()
    assert f"gave away {cost:.1f} wins" in first.text


def test_a_game_that_what_if_changed_is_not_graded():
    game = played(Machines([0, 1]), [0] * 12)
    assert "gave away" in str(coach(game))
    what_if.change_payout(game, 0, 1, 1)
    assert game.last_round == 12 and "gave away" not in str(coach(game))


def test_two_habits_share_the_cost():
    choices = [0] * 4 + [1] * 7 + [0]
    _, given_away = plainly(choices, choices, 2)
    first, second = scripted(choices, "0", "1")
    assert (first.round, second.round) == (12, 2)
    assert "explored too late, which gave away 0.7 wins" in first.text  # 8/9 − 1/6
    assert f"on one machine, which gave away {given_away[:4].sum():.1f} wins" in second.text


def test_one_who_explored_too_long_is_not_sent_to_an_untried_machine():
    first = scripted([0, 0, 1, 1] + [2] * 8, "0", "0", "1")[0]
    assert first.text.startswith("You explored too long")
    assert first.text.endswith("Here it was time to leave machine 1 (0 wins in 1 pull).")


def test_a_graded_game_has_one_remark_at_most_that_only_describes():
    turns = [1, 0] * 7 + [0]
    assert [kind.judges for kind in kinds(scripted(turns + [1] * 35, "001", "1110"))] == [1, 0]
    assert kinds(scripted([0] * 5 + [1] + [0] * 14, "1", "0")) == [RemarkKind.EXPLORED_TOO_MUCH]


def test_going_back_to_a_worse_record_is_not_called_exploring():
    first = scripted([0, 0, 1, 1, 0, 1, 1, 1], "0", "1")[0]
    assert first.kind is RemarkKind.WORSE_RECORD and first.round == 5


def test_one_who_also_switches_after_wins_is_not_said_to_flee_losses():
    assert RemarkKind.LEFT_AFTER_LOSS not in kinds(scripted([0, 0, 1] * 6, "1110", "0"))


@pytest.mark.parametrize("policy", ["greedy", "ucb", "thompson", "epsilon_greedy:epsilon=1"])
def test_every_figure_is_true_and_the_first_remark_is_on_the_turning_point(policy):
    for seed in range(25):
        game = of_policy(policy, np.random.default_rng(seed).random(3), 12, seed)
        history, given_away = plainly(game.person.choices[:12], game.person.rewards[:12], 3)
        remarks, turn = coach(game), turning_point(given_away)
        assert 1 <= len(remarks) <= 3 and max(map(len, texts(remarks))) <= 130
        assert turn is None or remarks[0].round == turn + 1
        costs = re.findall(r"gave away (\S+) wins", " ".join(texts(remarks)))
        assert sum(map(float, costs)) <= given_away.sum() + 0.05 * len(costs)
        for remark in remarks:
            for machine, *record in re.findall(r"(\d) \((\d+) wins? in (\d+)", remark.text):
                assert history[remark.round - 1][int(machine) - 1] == tuple(map(int, record))
            if remark.kind.blames:
                assert given_away[remark.round - 1] > 0
            if "right" in remark.text:
                assert given_away[remark.round - 1] == 0


def test_perfect_play_is_never_blamed_and_one_key_is_never_praised():
    perfect, lazy = set(), set()
    for seed in range(40):
        means = np.random.default_rng(seed).random(3)
        perfect.update(kinds(coach(of_policy("bayes_optimal", means, 20, seed))))
        lazy.update(kinds(coach(played(means, [0] * 20, seed=seed))))
    assert perfect == {RemarkKind.PRAISE, RemarkKind.NO_HARD_CHOICE}
    assert lazy == {RemarkKind.NEVER_TRIED, RemarkKind.NO_HARD_CHOICE}


def test_staying_on_a_machine_that_kept_paying_was_no_hard_choice():
    assert texts(coach(played([0, 1], [0] + [1] * 19))) == [
        "There was no hard choice: machine 2 kept doing well, with 19 wins in 19 pulls."
    ]


def test_a_best_pull_that_was_not_the_obvious_one_is_praised():
    choices = [0, 0, 0] + [1] * 17
    assert not plainly(choices, [1, 1, 0] + [1] * 17, 3)[1].any()
    [remark] = scripted(choices, "110", "1", "0")
    assert remark.round == 4 and remark.text == (
        "You chose perfectly. Here you rightly explored machine 2, though machine 1 "
        "(2 wins in 3 pulls) looked better."
    )


def test_a_fine_pull_is_praised_after_the_one_slip_of_a_sound_game():
    slip, praise = scripted([0, 0, 0] + [1] * 16 + [0], "110", "1110", "0")
    assert slip.round == 20 and "gave away 0.1 wins" in slip.text  # 13/18 − 3/5
    assert (praise.kind, praise.round) == (RemarkKind.PRAISE, 4)


def test_a_fine_pull_in_a_careless_or_unfinished_game_is_not_praised():
    start, patterns = [0, 0, 0] + [1] * 9, ("110", "1", "0")
    assert RemarkKind.PRAISE not in kinds(scripted(start + [2] * 8, *patterns))
    assert kinds(scripted(start, *patterns, rounds=20)) == [RemarkKind.DESCRIPTION] * 2


def test_a_trial_is_told_in_its_own_sober_words():
    trial = stories()[-1].machines
    for choices in ([0] * 20, [0, 1] * 10, [0, 1] * 3 + [1] * 14):
        for rounds in (20, 500):
            said = " ".join(texts(coach(played(trial, choices, rounds))))
            assert "survivor" in said and not re.search("win|machine|pull|loss|gave", said)


def test_where_lower_is_better_the_machine_that_never_fails_is_the_good_one():
    world = RecordedMachines([[1] * 9, [0] * 9], better="lower")
    assert texts(coach(played(world, [1] * 20))) == [
        "There was no hard choice: machine 2 kept doing well, with 0 failures in 20 pulls."
    ]
    assert re.search(r"not looking added \S+ failures", coach(played(world, [0] * 20))[0].text)
    described = texts(coach(played(world, [1] + [0] * 19, rounds=500)))
    assert "19 failures in 19 pulls, and machine 2 with 0 failures in 1 pull" in described[0]


# In reach and beyond it.


def trial_then_commit(machines, each, rounds, in_blocks=False):
    trial = (np.repeat if in_blocks else np.tile)(np.arange(machines), each).tolist()
    return trial + [1] * (rounds - len(trial)), "001", "1110", *["0"] * (machines - 2)


@pytest.mark.parametrize("in_blocks", [False, True])
def test_seven_pulls_of_each_is_exploring_too_long(in_blocks):
    graded = scripted(*trial_then_commit(3, 7, 30, in_blocks))
    assert graded[0].text.startswith("You explored too long") and graded[0].round <= 21
    described = scripted(*trial_then_commit(5, 7, 50, in_blocks))
    assert described[0].text == (
        "You explored for most of the game, with 7 pulls for each machine. That left only 15 "
        "rounds to use what you had learnt."
    )
    assert RemarkKind.PRAISE not in kinds(graded + described)


@pytest.mark.parametrize(("machines", "rounds"), [(5, 50), (2, 50)])
@pytest.mark.parametrize("commit", [16, 21, 36])
def test_a_commitment_is_dated_to_its_round(machines, rounds, commit):
    turns = [n % machines for n in range(commit - 1)][::-1]  # They end on machine 1.
    choices = turns + [1] * (rounds - len(turns))
    remarks = scripted(choices, "001", "1110", *["0"] * (machines - 2))
    dating = [each for each in remarks if re.search("From here on|then the leader", each.text)]
    assert dating[0].round == commit


@pytest.mark.parametrize(("machines", "rounds"), [(5, 50), (3, 20)])
@pytest.mark.parametrize("in_blocks", [False, True])
def test_three_pulls_of_each_and_then_the_leader_is_explore_then_commit(
    machines, rounds, in_blocks
):
    remarks = scripted(*trial_then_commit(machines, 3, rounds, in_blocks))
    [like] = [remark for remark in remarks if remark.kind is RemarkKind.LIKENESS]
    assert like.text.startswith("You played most like explore-then-commit: 3 pulls for each")
    assert like.round == 3 * machines + 1


def test_a_rule_is_named_only_for_pulls_that_follow_it():
    def named(policy):
        games = (of_policy(policy, [0.3, 0.4, 0.5, 0.6], 60, seed) for seed in range(10))
        said = " ".join(text for game in games for text in texts(coach(game)))
        return re.findall(r"most like (\S+):", said)

    assert named("greedy") == ["Greedy"] * 10
    assert named("explore_then_commit:m=5") == ["explore-then-commit"] * 10
    assert named("thompson") == named("ucb") == named("epsilon_greedy:epsilon=0.5") == []
    commits_to_a_loser = scripted([0, 1, 2] * 3 + [0] * 41, "0", "1", "0")
    assert RemarkKind.LIKENESS not in kinds(commits_to_a_loser)


def test_a_hundred_pulls_in_turn_with_no_win_get_no_praise():
    assert texts(coach(played([0, 0], [0, 1] * 50))) == [
        "No pull had a good result, so you had nothing to go on."
    ]
    described = coach(played([0] * 5, [0, 1, 2, 3, 4] * 20))
    assert described[0].text == "You shared your pulls out evenly to the end."
    assert set(kinds(described)) == {RemarkKind.DESCRIPTION}


# Beyond reach.


def test_one_key_on_the_poor_machine_of_a_replay_is_described():
    world = RecordedMachines([[1] * 4 + [0] * 46, [1] * 47 + [0] * 3], replay=True)
    assert texts(coach(played(world, [0] * 50))) == [
        "You never tried machine 2, so you learnt nothing of it.",
        "From the start you kept to machine 1. It ended with 4 wins in 50 pulls.",
    ]


def test_with_no_last_streak_the_favourite_is_set_beside_the_best_record():
    assert texts(scripted([0, 0, 1, 2] * 15, "100", "1", "0")) == [
        "You chose machine 1 most often. It ended with 10 wins in 30 pulls, and machine 2 with "
        "15 wins in 15 pulls."
    ]


@pytest.mark.parametrize("payout", ["bernoulli", "beta", "gaussian"])
def test_an_ungraded_duel_gets_no_verdict_and_no_remark_until_it_ends(payout):
    machines = Machines([0, 0.5, 1, 1], payout, batch=3)
    game = new_game(machines, ["ucb"], rounds=20, seed=1, mode="duel")
    for machine in np.random.default_rng(1).integers(3, size=15):
        game.pull(int(machine))
    assert coach(game) == ()
    game.resign()
    assert set(kinds(coach(game))) == {RemarkKind.DESCRIPTION}
    assert all(1 <= remark.round <= 15 for remark in coach(game))


@pytest.mark.parametrize("rounds", [20, 500])
@pytest.mark.parametrize("choices", [[], [0], [0, 1]])
def test_a_game_that_has_hardly_begun_gets_no_remark(rounds, choices):
    assert coach(played([0, 1], choices, rounds)) == ()
