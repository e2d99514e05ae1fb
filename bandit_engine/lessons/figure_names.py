"""The figures of a scene in plain words, for picking them from a list."""

from contextlib import suppress
from itertools import product

from bandit_engine.base.errors import InputError
from bandit_engine.lessons.figure_tables import TABLES
from bandit_engine.lessons.figures import figure_ranges, is_idle
from bandit_engine.lessons.lesson import (
    CoverageScene,
    ExperimentScene,
    GameScene,
    PeekingScene,
    PositionScene,
    Scene,
    ShortcutScene,
)

_SWITCHES = {
    "log_time_on": "Log time is switched on (1 or 0)",
    "bound_on": "The bound is switched on (1 or 0)",
}
_RECORD = {"pulls": "Pulls of {machine}", "wins": "Winnings from {machine}"}
_EXACT = {"alpha": "α", "rounds": "Rounds in all"}

# In the order of the list: those that are most asked for come first.
PLAIN_NAMES: dict[type[Scene], dict[str, str]] = {
    GameScene: {
        "round": "Rounds played",
        "rounds": "Rounds in all",
        "won": "Winnings",
        "regret": "Regret",
        "best": "Number of the best machine",
        "best_mean": "Best true mean",
        "mean": "True mean of {machine}",
        "gap": "Gap of {machine}",
        **_RECORD,
        "average": "Average payout of {machine}",
        "estimate": "The player's estimate of {machine}",
        "cost": "Regret from {machine}",
        "radius": "Confidence radius of {machine}",
        "upper": "Optimistic bound of {machine}",
        "realised": "Realised regret",
        "perfect": "Best mean × rounds played",
        "tried": "Machines tried",
        "rival_won": "Winnings of the first other player",
        "rival_regret": "Regret of the first other player",
        "alpha": "The player's α (3 if it has none)",
        "t": "t: reported pulls + 1",
        "caught": "Pulls that the house guessed",
        "by_chance": "What random pulls win against the house, on average",
        "habit_cases": "How often the most telling pattern came",
        "habit_times": "How often its favourite machine came next",
        "has_habit": "The game showed a habit (1 or 0)",
        "agent_won": "As the house: the agent's wins",
        "catches": "As the house: pulls of the rigged machine",
        "rig_skill": "As the house: catches by skill",
        "rig_luck": "As the house: catches by luck",
        "likeliest_rigged": "As the house: rigs of the likeliest pull",
        "starved": "As the house: the agent is starved (1 or 0)",
        "waiting": "Pulls not yet reported",
        "reported": "Reported pulls of {machine}",
        "remembered": "Pulls of {machine} that are still counted",
        "visitor": "Number of this visitor's kind",
        "feature": "This visitor's feature",
        "height": "Height at 0 of the line of {machine}",
        "slope": "Slope of the line of {machine}",
        "kinds_met": "Kinds of visitor met",
        "kinds_found": "Kinds that were given their best machine",
        "kind_pulls": "Reported pulls of {machine} with visitors like this one",
        "kind_wins": "Winnings from {machine} with visitors like this one",
        "named": "Number of the machine named as the best",
        "named_right": "That name was right (1 or 0)",
        "named_chance": "That name's chance of being right, on the pulls seen",
        "best_chance": "Chance that {machine} is the best, on the pulls seen",
        "in_play": "Machines that have not been dropped",
        "rival_named": "Number of the machine that the first other player named",
        "rival_named_right": "The first other player's name was right (1 or 0)",
        "guesses": "Predict: guesses made",
        "right_guesses": "Predict: right guesses",
        "streak": "Predict: right guesses in a row",
        "redraws": "Predict: Thompson's redraws",
        "loss": "Exp3: estimated loss of {machine}",
        "chance": "Chance that {machine} is pulled next",
        "share": "Predict: share of redraws won by {machine}",
        "failures": "Proof: pulls caused by a failed interval",
        "u": "Proof: threshold of {machine}",
        "edited": "The game was edited (1 or 0)",
        "realised_on": "Realised regret is switched on (1 or 0)",
        **_SWITCHES,
    },
    ExperimentScene: {
        "regret": "Mean final regret of {policy}",
        "rounds": "Rounds in a run",
        "runs": "Runs",
        "sd": "Standard deviation of the regret of {policy}",
        "lowest": "Least final regret of {policy}",
        "highest": "Most final regret of {policy}",
        "worst": "Most regret that is possible",
        "stuck": "Share of runs in which {policy} is stuck",
        "picked_best": "Share of runs in which {policy} picks the best",
        "wrong_name": "Share of runs in which {policy} names a wrong machine",
        "sure": "Share of runs in which {policy} becomes sure of the best",
        "sure_round": "Mean round in which {policy} becomes sure",
        "sure_wrong": "Share of the sure names of {policy} that are wrong",
        "significant": "Share of runs in which the test of {policy} is significant",
        "bias": "Bias of the average of {machine} under {policy}",
        "bound": "The theorem's bound for {policy}",
        "slope": "Lai–Robbins constant C",
        "lai_robbins": "Lai–Robbins C ln T",
        "slider": "The slider's value",
        "spread_on": "The spread is switched on (1 or 0)",
        **_SWITCHES,
    },
    CoverageScene: {
        "repeats": "Intervals drawn",
        "misses": "Intervals that missed",
        "miss_rate": "Share of intervals that missed",
        "mean": "True mean",
        "samples": "Pulls for each interval",
        "delta": "δ",
        "radius": "Confidence radius",
        "average": "Latest average",
    },
    PositionScene: {
        "left": "Rounds left",
        "best": "Number of the best machine to pull",
        "expected": "Wins that perfect play expects from here",
        "chosen": "Number of the machine that was picked",
        "given_away": "Given away by that pick",
        **_RECORD,
        "now": "What {machine} pays now",
        "teaches": "What {machine} teaches",
        "worth": "Worth of {machine}",
        "gap": "Worth of {machine} below the best",
    },
    PeekingScene: {
        "fixed": "Chance of a miss so far, with a fixed δ",
        "growing": "Chance of a miss so far, with ln t",
        "delta": "δ",
        **_EXACT,
    },
    ShortcutScene: {"ratio": "Chance of a failed bound, divided by t^−α", **_EXACT},
}


def offered_figures(scene: Scene) -> dict[str, str]:
    """The plain name of each figure that this scene has, by the name that a text gives it."""
    offered = {}
    for stem, words in PLAIN_NAMES.get(type(scene), {}).items():
        ranges = figure_ranges(scene, TABLES[type(scene)][stem])
        for numbers in product(*(range(1, most + 1) for most in ranges.values())):
            name = ".".join([stem, *map(str, numbers)])
            nouns = {noun: f"{noun} {n}" for noun, n in zip(ranges, numbers, strict=True)}
            if isinstance(scene, ExperimentScene) and numbers:
                nouns["policy"] = scene.experiment.policies[numbers[0] - 1].label
            with suppress(InputError):  # This world has no such figure.
                if not is_idle(scene, name):
                    offered[name] = words.format(**nouns)
    return offered
