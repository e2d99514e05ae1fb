"""What is on a screen, as the fields of a lesson's scene and step."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, listed
from bandit_engine.files.bulk import MANY_BYTES
from bandit_engine.files.toml_editing import Fields, toml_whole
from bandit_engine.lab.experiment_files import experiment_fields, without_presentation
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.lessons.lesson import Option, Part
from bandit_engine.play.game import Game
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.saved_games import SavedGame, game_packer
from bandit_engine.setups import YOU
from bandit_engine.world.schema import world_table
from bandit_engine.world.world import World

_MANY_ROUNDS = 5000


@dataclass(frozen=True)
class Capture:
    """The TOML fields that reproduce a screen as a lesson's step."""

    title: str  # One to suggest for the step.
    scene: Fields = field(default_factory=dict)  # All but its name. Empty for a slide of text.
    step: Fields = field(default_factory=dict)
    note: str = ""  # What a lecturer should know about how it is kept.
    # Makes the content of the scene's `packed`, on any thread. For a long game it is slow.
    pack: Callable[[], bytes] | None = None
    is_large: bool = False


def capture_game(
    saved: SavedGame,
    show: Collection[Part],
    options: Collection[str] = (),
    phase: Phase = Phase.SCORE,
    speed: int | None = None,
) -> Capture:
    game, setup, note, pack = saved.game, saved.game.setup, "", None
    if game.hidden and setup.challenge:
        raise InputError("This challenge's machines are secret. A lecture would give them away.")
    if _follows_from_setup(game):
        scene = {"kind": "game", "mode": setup.mode, **world_table(setup.world)}
        scene |= {"rounds": setup.rounds, "seed": toml_whole(setup.seed)}
        scene |= _given(
            policies=[str(policy) for policy in setup.agents],
            shuffle=setup.shuffle,
            run=setup.run + 1 if setup.run else None,
            pulls=(game.person.choices[: game.last_round] + 1).tolist() if game.person else None,
        )
        if setup.order_seed is not None:
            scene["order_seed"] = toml_whole(setup.order_seed)
    else:
        scene, pack = {"kind": "saved"}, game_packer(saved, portable=False, shortcuts=False)
        if own := [policy.label for policy in setup.agents if policy.is_own]:
            note = f"A lecture runs no code, so it keeps the recorded pulls of {listed(own)}."
    step = _given(
        round=saved.round,
        follow=saved.followed + 1 if saved.followed else None,
        show=[part for part in Part if part in show],
        options=[option for option in Option if option in options],
        phase=None if phase is Phase.SCORE else phase,
        speed=speed,
    )
    policy = game.players[saved.followed].policy
    title = f"{policy.label if policy else setup.mode.capitalize()}, round {saved.round:,}"
    if opening := _opening_of_replay(saved, scene):
        step["opening"] = opening
        replay = "The remote replays your pulls. To start elsewhere, use Open here in the editor."
        note = f"{note} {replay}".strip()
        title = f"{setup.mode.capitalize()}, {counted(game.last_round, 'pull')}"
    is_long = pack is not None and setup.rounds > _MANY_ROUNDS
    return Capture(title, scene, step, note, pack, is_long or _has_much_data(setup.world))


def capture_experiment(experiment: Experiment, view: View, options: Collection[str]) -> Capture:
    """Capture a view of the Lab. `options` names those of log_time, spread and bounds in use."""
    if own := [policy.label for policy in experiment.policies if policy.is_own]:
        raise InputError(
            f"A lecture never runs code, so it cannot compute {listed(own)}. "
            "Remove it from the experiment, or open one of its runs and add that game."
        )
    shown = replace(
        without_presentation(experiment), sweep=experiment.sweep if view is View.SWEEP else None
    )
    fields = experiment_fields(shown)
    scene = {"kind": "experiment", **world_table(experiment.machines), "view": view}
    scene |= {k: fields[k] for k in ("policies", "rounds", "runs", "seed", "sweep") if k in fields}
    title = experiment.title or listed([policy.label for policy in experiment.policies])
    scene |= dict.fromkeys(sorted(options), True)
    return Capture(title, scene, is_large=_has_much_data(experiment.machines))


def _has_much_data(world: World) -> bool:
    return len(world.data_bytes) > MANY_BYTES


def _opening_of_replay(saved: SavedGame, scene: Fields) -> Fields:
    """A person's game opens before its ending: where it was wound back to, or else at its start."""
    game = saved.game
    if game.players[saved.followed].policy or not game.last_round:
        return {}
    is_wound_back = saved.round < game.last_round
    if isinstance(pulls := scene.get("pulls"), list):
        return {"pulls": pulls[: saved.round if is_wound_back else 0]}
    # A packed game keeps its pulls, so a duel that is still on cannot be wound back.
    return {} if is_wound_back or game.hidden else {"round": 0}


def _follows_from_setup(game: Game) -> bool:
    """Whether the setup and the person's pulls reproduce the game, so it need not be packed."""
    setup = game.setup
    if game.edited or game.resigned or setup.challenge or setup.person != YOU:
        return False
    if game.guess is not None:
        return False
    if any(agent.policy.is_own or len(agent.recorded.choices) for agent in game.agents):
        return False
    # A second copy of a policy keeps its own random numbers after the first is removed.
    twins = [agent.copy_number for agent in Game(setup).agents]
    return twins == [agent.copy_number for agent in game.agents]


def _given(**fields: object) -> Fields:
    return {name: value for name, value in fields.items() if value}
