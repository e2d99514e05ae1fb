"""A long game that is opened without a replay is the same, to the bit, as one that was played."""

import io
import json
import zipfile

import numpy as np
import pytest

from bandit_engine import EpsilonGreedy, InputError, Machines, new_game, what_if
from bandit_engine.base.errors import PolicyError
from bandit_engine.play.archive import writing
from bandit_engine.play.archive.notes import MOST_PULLS, Note, write_note
from bandit_engine.policies import POLICIES, as_policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.rounds import agents, players
from bandit_engine.saved_games import SavedGame, describe_game, game_packer, read_game, unpack_game
from bandit_engine.world.recorded import RecordedMachines
from bandit_engine.world.schema import read_world
from tests.helpers import assert_same
from tests.tours import TYPICAL_POLICIES, toured

ROUNDS, MEANS = 150, [0.3, 0.6, 0.5]
TABLE = np.random.default_rng(1).normal(5, 2, (3, ROUNDS))
WORLDS = {
    "coins": Machines(MEANS),
    "late fractions": Machines(MEANS, "beta", batch=7),
    "gaussian": Machines(MEANS, "gaussian"),
    "drift": read_world({"means": MEANS, "payout": "beta", "drift": 0.01}),
    "rows": RecordedMachines(TABLE, replay=True),
}
EXTRA = ["epsilon_greedy:step=0.1", "thompson:a=0.3,b=1.7", "sliding_ucb:window=30"]


@pytest.fixture(autouse=True)
def short_chunks(monkeypatch):
    monkeypatch.setattr(players, "_CHUNK", 40)
    monkeypatch.setattr(writing, "_FEW_DRAWS", 0)


@pytest.fixture
def decided(monkeypatch):
    """A list with an entry for each round that an agent plays from now on."""
    rounds, decide = [], agents.Agent._decide
    monkeypatch.setattr(agents.Agent, "_decide", lambda self: rounds.append(1) or decide(self))
    return rounds


def packed(game, kind="saved"):
    saved = SavedGame(game, game.round)
    return game_packer(saved, portable=kind != "kept", shortcuts=kind != "plain")()


def played(policies, world="coins", until=ROUNDS):
    game = new_game(WORLDS[world], policies, rounds=ROUNDS, seed=4)
    game.seek(until)
    return game


def state(game):
    """The evidence is asked for from the end, where a game opens."""
    game.seek(ROUNDS)
    found = []
    for player in game.players:
        for rounds in (ROUNDS, 149, 121, 120, 84, 80, 45, 3, 0):
            author = player.author_of(rounds)
            seen = author.evidence_after(rounds)
            move = author.move(seen, rounds)
            found += [vars(seen), move and (move.choice, move.decision.scores)]
        logs = player.rewards, player.winnings, player.regret, player.realised_regret
        found += [vars(player.recording()), logs, [list(paid) for paid in player.paid_by]]
    return found


def can_play(policy, world):
    try:
        as_policy(policy).check(WORLDS[world].setting(ROUNDS))
    except InputError:
        return False
    return True


CASES = [(policy, world) for policy in [*POLICIES, *EXTRA] for world in ("coins", "late fractions")]
CASES += [(policy, world) for policy in ("thompson", "gradient") for world in list(WORLDS)[2:]]
CASES = [case for case in CASES if can_play(*case)]
QUICK = [
    (policy, world)
    for policy, world in CASES
    if (world == "coins" and policy in TYPICAL_POLICIES) or policy == "thompson"
]


@pytest.mark.parametrize(("policy", "world"), toured(CASES, *QUICK))
def test_a_policy_opens_as_it_was_played(policy, world):
    game = played([policy], world, until=100)
    files = [packed(game, "kept")]
    game.seek(ROUNDS)
    files += [packed(game, "saved"), packed(game, "plain")]
    expected = state(game)
    for content in files:
        assert_same(state(unpack_game(content).game), expected)


@pytest.mark.parametrize(
    ("kind", "policies"),
    [
        ("saved", ["gradient", "exp3", "thompson", "sliding_ucb"]),
        ("kept", ["gradient", "exp3", "thompson", "sliding_ucb"]),
        ("saved", ["thompson", "ucb", "greedy", "epsilon_greedy"]),
    ],
)
def test_opening_plays_at_most_one_chunk(kind, policies, request):
    content = packed(played(policies), kind)
    decided = request.getfixturevalue("decided")
    game = unpack_game(content).game
    assert game.last_ready_round == ROUNDS
    game.seek(ROUNDS)
    game.snapshot()
    assert len(decided) <= 40


@pytest.mark.parametrize("world", ["coins", "late fractions"])
@pytest.mark.parametrize("policy", toured(["ucb", "thompson", "gradient"], "thompson"))
def test_playing_through_an_opened_game_costs_every_frame_little(policy, world, monkeypatch):
    monkeypatch.setattr(agents, "_REPLAY_STEP", 4)
    monkeypatch.setattr(players, "_CHECKPOINT_EVERY", 4)
    game = played([policy], world)
    opened = unpack_game(packed(game, "kept")).game
    learned, learn = [], players.Player._learn
    monkeypatch.setattr(players.Player, "_learn", lambda *how: learned.append(1) or learn(*how))
    for rounds in range(0, ROUNDS, 3):
        opened.seek(rounds)
        learned.clear()
        shown = opened.snapshot().followed
        assert len(learned) <= 20  # Half a chunk.
        game.seek(rounds)
        assert_same(shown.belief.scores, game.snapshot().followed.belief.scores)
    assert_same(state(opened), state(game))


@pytest.mark.parametrize("world", ["coins", "late fractions"])
@pytest.mark.parametrize("moves_a_mean", [False, True])
def test_a_game_goes_on_from_chunks_that_are_partly_replayed(world, moves_a_mean, monkeypatch):
    monkeypatch.setattr(agents, "_REPLAY_STEP", 4)
    monkeypatch.setattr(agents, "_SAVE_DICE_EVERY", 8)
    game = played(["thompson"], world, until=115)
    opened = unpack_game(packed(game, "kept")).game
    for each in (game, opened):
        for rounds in (55, 100):
            each.seek(rounds)
            each.snapshot()
        if moves_a_mean:
            each.move_mean(0, 0.9)
    assert_same(state(opened), state(game))


@pytest.mark.parametrize("kind", toured(["saved", "kept", "plain"], "kept"))
def test_an_opened_game_takes_edits_as_one_that_was_never_closed(kind):
    def edit(game, reopen):
        for change, *how in (
            (what_if.change_payout, 0, 131, 0.25),
            (what_if.change_parameters, 1, 90, "discounted_thompson:gamma=0.9"),
            (what_if.take_over, 0, 100, "thompson:a=2"),
            (None,),
        ):
            game.seek(ROUNDS)
            game = reopen(game)
            game.seek(ROUNDS)
            if change:
                change(game, *how)
            else:
                game.seek(110)
                game.move_mean(0, 0.9)
        game.seek(ROUNDS)
        return state(reopen(game))

    games = [played(["thompson", "discounted_thompson"], "late fractions") for _ in range(2)]
    assert_same(
        edit(games[0], lambda game: unpack_game(packed(game, kind)).game),
        edit(games[1], lambda game: game),
    )


def test_a_students_policy_opens_as_it_was_played():
    luck = np.random.default_rng(2)
    record = players.Recording(luck.integers(0, 3, ROUNDS), luck.random((ROUNDS, 6, 1)))
    game = played(["ucb"])
    game.add_agent(OwnPolicy("mine.py"), record)
    expected = state(game)
    saved, plain = (unpack_game(packed(game, kind)).game for kind in ("saved", "plain"))
    assert saved.last_ready_round == ROUNDS
    assert_same([state(saved), state(plain)], [expected, expected])


@pytest.mark.parametrize("kind", ["saved", "kept", "plain"])
def test_a_subclass_with_its_own_learning_opens_as_it_was_played(kind, monkeypatch):
    class CountsSwitches(EpsilonGreedy):
        name = "counts_switches"

        def start(self, setting, runs=1):
            seen = super().start(setting, runs)
            seen.memory.update(last=np.zeros(1), switches=np.zeros(1))
            return seen

        def learn(self, seen, choices, rewards, draws):
            super().learn(seen, choices, rewards, draws)
            seen.memory["switches"] += seen.memory["last"] != choices
            seen.memory["last"][:] = choices

    monkeypatch.setitem(POLICIES, CountsSwitches.name, CountsSwitches)
    game = played([CountsSwitches()])
    opened = unpack_game(packed(game, kind)).game
    opened.seek(ROUNDS)
    switches = np.count_nonzero(np.diff(game.players[0].choices, prepend=0))
    assert opened.players[0].evidence_after(ROUNDS).memory["switches"] == switches > 5


def rewritten(content, change):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(result := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, change.get(name, lambda same: same)(old.read(name)))
    return result.getvalue()


@pytest.mark.parametrize(
    "change",
    [
        {"0.choices": lambda old: bytes([(old[0] + 1) % 3]) + old[1:]},
        {"game.json": lambda old: json.dumps(json.loads(old) | {"seed": 5})},
        {"0.shortcut": lambda old: old[:30] + bytes(100) + old[130:]},
    ],
)
def test_a_file_that_was_changed_by_hand_is_replayed(change):
    game = played(["gradient"])
    quick, plain = (unpack_game(rewritten(packed(game, k), change)) for k in ("saved", "plain"))
    assert quick.game.last_ready_round == 0
    assert_same(state(quick.game), state(plain.game))


def test_a_draw_that_is_no_number_is_still_met():
    spoil = {"0.draws": lambda old: old[:1200] + np.float64("nan").tobytes() + old[1208:]}
    game = unpack_game(rewritten(packed(played(["thompson"])), spoil)).game
    with pytest.raises(PolicyError, match="NaN"):
        game.seek(ROUNDS)


def test_another_numpy_takes_no_shortcut(monkeypatch):
    content = packed(played(["thompson"]), "kept")
    monkeypatch.setattr(np, "__version__", "99")
    assert unpack_game(content).game.last_ready_round == 0


def test_a_note_that_is_torn_anywhere_leaves_the_one_before(tmp_path):
    game, path = new_game(MEANS, rounds=1000, seed=1, mode="practice"), tmp_path / "a.bandit"
    game.pull(2)
    path.write_bytes(packed(game, "kept"))
    before = 1
    for pulls in ([1], [1, 0], [1] * MOST_PULLS):
        old = path.read_bytes()
        write_note(path, Note(1 + len(pulls), 0, pulls))
        new = path.read_bytes()
        for torn in range(len(new) - 2052, len(new), 23):
            assert unpack_game(new[:torn] + old[torn:]).round in (before, 1 + len(pulls))
        saved = read_game(path)
        assert saved.game.person.recording().choices.tolist() == [2, *pulls]
        assert (before := saved.round) == 1 + len(pulls)
    write_note(path, Note(2, 0, [1, 1, 1]))
    assert describe_game(path) == "Practice, 3 machines, round 2 of 1,000, 4 played"
