"""What the side panels show where the goal is to name the best: no winnings, and no regret."""

import numpy as np

from bandit_engine.base.wording import counted
from bandit_engine.charts.chart import Bars, Chart
from bandit_engine.charts.scales import Scale
from bandit_engine.play.naming import Contender, Naming
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.setups import Mode
from bandit_engine.teach.naming_verdict import naming_verdict, shown_chance

SCORE_MEANINGS = (
    "In play: those that the player has not dropped.\n"
    "Leader: the one that it would name now.\n"
    "Named: the one that it named at the end. Dice settle a tie.\n"
    "Chance: how likely that name was to be right, on the player's own results.\n"
    "One game does not show who names best: the Lab does."
)


def naming_guidance(snapshot: Snapshot, naming: Naming, how_to_pull: str) -> tuple[str, str]:
    """A heading and a text: what to do next, or the verdict on the followed player's name."""
    words = snapshot.setting.words
    machine, pulls = words.machine, counted(snapshot.rounds, words.pull)
    if naming.is_over:
        verdict = naming_verdict(snapshot, snapshot.followed.player)
        text = f"{verdict.truth}\n{verdict.evidence} {verdict.basis}".strip()
        if len(naming.contenders) > 1:
            text += " One game does not show who is better: the Lab does."
        return "The verdict", text
    if not snapshot.hidden:
        return "Looking back", "Step forward to see the search again. The guess stands."
    if naming.choosing:
        return "Your one guess", (
            f"Click the {machine} that you think is the best, or press its number. That only "
            "marks it.\n\nThen press N, or the Name button, to name it and see the truth."
        )
    best = snapshot.setting.units.either("highest", "lowest")
    text = (
        f"{how_to_pull} You have {pulls}, and they cost nothing.\n\n"
        f"Then you get one guess at the {machine} with the {best} mean."
    )
    if len(snapshot.standings) > 1:
        text += " Everyone has the same budget, on the same hidden machines."
    return f"Find the best {machine}", text


def naming_scores(snapshot: Snapshot, naming: Naming) -> list[tuple[str, ...]]:
    """The scoreboard's headings, and then a row of cells for each player."""
    if snapshot.hidden:
        return [("Budget", "Named"), *[(f"{snapshot.rounds:,}", "?")] * len(snapshot.standings)]
    if not naming.is_over:
        return [("In play", "Leader"), *(_so_far(each) for each in naming.contenders)]
    return [("Named", "Chance", "Result"), *(_final(each, naming) for each in naming.contenders)]


def _so_far(contender: Contender) -> tuple[str, ...]:
    leader = str(contender.leaders[0] + 1) if len(contender.leaders) == 1 else "tie"
    return str(contender.in_play), f"{leader}, sure" if contender.is_sure else leader


def _final(contender: Contender, naming: Naming) -> tuple[str, ...]:
    named, chances = contender.named, contender.chances().chances
    assert named is not None
    chance = "–" if chances is None else shown_chance(chances[named])
    return str(named + 1), chance, "right" if named in naming.best else "wrong"


def chances_chart(snapshot: Snapshot, naming: Naming) -> Chart:
    """Each machine's chance of being the best, on the followed player's own results."""
    count, words = len(snapshot.names), snapshot.setting.words
    title, noun = "Chance of being the best", words.machine.capitalize()
    x, y = Scale(0.5, count + 0.5, noun, whole=True), Scale(0, 100, "%")
    if snapshot.hidden and snapshot.mode is Mode.DUEL:
        return Chart(title, x, y, empty_text="In a duel, this comes after your guess.")
    contender = naming.contenders[snapshot.followed.player]
    found = contender.chances()
    if found.chances is None:
        return Chart(title, x, y, empty_text=found.basis)
    places, who = np.arange(1.0, count + 1), snapshot.followed_standing.short_label
    names = tuple(f"{noun} {number}" for number in range(1, count + 1))
    bars = Bars(who, snapshot.style_index, places - 0.35, places + 0.35, 100 * found.chances, names)
    note = f"After {counted(contender.pulls, words.pull)}. {found.basis}"
    return Chart(f"{title} (%)", x, y, bars=(bars,), note=note)
