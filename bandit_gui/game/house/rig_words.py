"""The words for a game in which the person is the house."""

from bandit_engine.base.wording import counted, figure, rounded
from bandit_engine.play.rigging import Rigging, RigVerdict
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.teach.prediction import percent
from bandit_gui.game.house.words import coin_or_die, mean_count

_HEADLINES = {
    RigVerdict.STARVED: "You starved {}",
    RigVerdict.HELD_DOWN: "You held {} down",
    RigVerdict.LUCKY: "You were lucky against {}",
    RigVerdict.NOT_STARVED: "{} did not starve",
    RigVerdict.TOO_SHORT: "Too few rounds to tell",
    RigVerdict.RETRIED: "No verdict",
}
_WITHOUT_CREDIT = {
    RigVerdict.STARVED: "{} starved",
    RigVerdict.HELD_DOWN: "{} was held down",
    RigVerdict.LUCKY: "{} was unlucky",
}
_MOSTLY = 0.8  # Of the rounds.


def rig_guidance(
    snapshot: Snapshot, rigging: Rigging, *, rigs_stand: bool = False
) -> tuple[str, str]:
    """A title and a text: what to do next, or the verdict."""
    who = snapshot.followed_standing.short_label
    if snapshot.round == snapshot.rounds:
        headlines = _HEADLINES | _WITHOUT_CREDIT if rigging.by_app else _HEADLINES
        return headlines[rigging.verdict].format(who), _reckoning(who, rigging)
    if snapshot.round < snapshot.last_round:
        text = f"{last_rig(snapshot, rigging)} Step forward to see the next round again.".strip()
        if not rigs_stand:
            text += " Another rig replaces what came after, and the game then gets no verdict."
        return "Looking back", text
    count = rigging.machines
    keys = "1 or 2" if count == 2 else "1 to 9, or 0" if count == 10 else f"1 to {count}"
    how = (
        f"Click a machine, or press {keys}, to make it pay 0. "
        f"{'The other pays' if count == 2 else 'The others pay'} 1. Only then does {who} pull."
    )
    if not rigging.rounds:
        return "You are the house", f"{how}\n\nCan you starve it?"
    caught = rigging.rigs[-1] == snapshot.followed.last_choice
    return "Caught it!" if caught else "It got away", f"{last_rig(snapshot, rigging)}\n\n{how}"


def last_rig(snapshot: Snapshot, rigging: Rigging) -> str:
    """The latest round in a sentence. Empty before the first."""
    if (pull := snapshot.followed.last_choice) is None:
        return ""
    rig, who = int(rigging.rigs[-1]), snapshot.followed_standing.short_label
    if rig == pull:
        return f"You rigged {rig + 1}, and {who} pulled it."
    return f"You rigged {rig + 1}, but {who} pulled {pull + 1}."


def at_random(rigging: Rigging) -> str:
    return f"{coin_or_die(rigging.machines)} averages {mean_count(rigging.rounds - rigging.blind)}"


def _reckoning(who: str, rigging: Rigging) -> str:
    score = f"{who} won {rigging.won:,} of {rigging.rounds:,}, where {at_random(rigging)}."
    if rigging.retries:
        return (
            f"{score}\n\nYou rigged anew after seeing a pull, so this says nothing of skill or "
            "luck."
        )
    if rigging.by_app:
        help_given = f"The app made {rigging.by_app:,} of the rigs."
        return f"{score} {help_given}\n\n{_moral(rigging)}"
    # Differences of rounded figures, so that they add up to the catches as they are shown.
    blind, due = rounded(rigging.blind, 1), rounded(rigging.expected, 1)
    skill, luck = (figure(each, 1, signed=True) for each in (due - blind, rigging.caught - due))
    catches = f"Your catches, against rigging at random: {skill} by skill, {luck} by luck."
    return f"{score} {catches}\n\n{_moral(rigging)}"


def _moral(rigging: Rigging) -> str:
    chance, verdict = percent(rigging.likeliest_chance), rigging.verdict
    if verdict is RigVerdict.TOO_SHORT:
        return "Blind rigs could do as well in so short a game. Play a longer one."
    enough = rigging.rounds if rigging.could_starve else _MOSTLY * rigging.rounds
    if verdict is not RigVerdict.STARVED and rigging.favourites < enough:
        return (
            f"The rigs were on its likeliest pull in only {rigging.favourites:,} of "
            f"{counted(rigging.rounds, 'round')}. Try that every time."
        )
    if rigging.could_starve:
        return f"It was easy to read: its likeliest pull had a chance of {chance}, on average."
    if verdict is RigVerdict.HELD_DOWN:
        return (
            f"Its likeliest pull had a chance of {chance}, on average: "
            "enough to hold it down, and not to starve it."
        )
    return (
        f"Even its likeliest pull had a chance of only {chance}, on average. "
        "No house can read a draw, so it pays to be unpredictable."
    )
