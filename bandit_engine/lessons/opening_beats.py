"""The state in which a step's stage opens."""

from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.lesson import (
    CoverageScene,
    ExperimentScene,
    GameScene,
    Part,
    PeekingScene,
    PositionScene,
    ShortcutScene,
    Step,
)
from bandit_engine.lessons.states import ExperimentState
from bandit_engine.policies import Policy
from bandit_engine.policies.pseudocode import Phase


def opening_beat(step: Step) -> Beat:
    """The stage as the step opens. It sets just the parts that a beat can change there."""
    match scene := step.scene:
        case GameScene():
            return _opening_of_game(step, scene)
        case ExperimentScene(experiment=runs):
            state = ExperimentState(runs, slider=scene.slider)
            return Beat(
                options=scene.options,
                slider=state.slider_value if scene.slider else None,
                horizon=runs.rounds if scene.horizons else None,
            )
        case CoverageScene():
            return Beat(slider=scene.coverage.samples, repeats=0)
        case PeekingScene() | ShortcutScene():
            return Beat(horizon=scene.rounds)
        case PositionScene():
            left = scene.position.left if scene.most_left else None
            return Beat(pulls=() if scene.choose else None, slider=left)
    return Beat()


def _followed_policy(step: Step, scene: GameScene) -> Policy | None:
    setup = scene.setup
    return ((None, *setup.agents) if setup.mode.has_person else setup.agents)[step.follow]


def _opening_of_game(step: Step, scene: GameScene) -> Beat:
    show, policy, setup = step.show, _followed_policy(step, scene), scene.setup
    predicts, phase = Part.PREDICT in show, None
    if Part.INSIDE in show:
        phase = Phase.SCORE if step.phase is Phase.UPDATE and not step.round else step.phase
        phase = Phase.UPDATE if step.round == setup.rounds else phase
    return Beat(
        round=step.round,
        phase=phase,
        pulls=scene.pulls if setup.mode.has_person and not scene.packed else None,
        follow=step.follow,
        truth=bool({Part.TRUTH, Part.STACK, Part.MEANS} & show),
        next_pull=False if predicts else None,
        options=frozenset(map(str, step.options)) if Part.REGRET in show else None,
        slider=policy.theorem_alpha() if policy and Part.PROOF in show else None,
        repeats=0 if predicts and policy and policy.samples_posterior else None,
    )
