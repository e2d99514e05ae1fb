"""The verdict on a name. It keeps apart whether the name was right and whether it was sound."""

from dataclasses import dataclass

from bandit_engine.base.wording import counted, decimals_to_tell_apart, figure
from bandit_engine.knowledge.voice import Voice
from bandit_engine.play.naming import Contender
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.teach.prediction import percent

_LEVEL = 0.02  # A chance this near the highest follows the evidence as well as that one does.
_BETTER_THAN_BLIND = 0.1


@dataclass(frozen=True)
class NamingVerdict:
    """What is said of one player's name."""

    is_right: bool
    headline: str
    truth: str
    evidence: str
    basis: str  # What the chances assume. Empty if none is given.


def naming_verdict(snapshot: Snapshot, player: int) -> NamingVerdict:
    """For a snapshot in which the names have been given."""
    naming, voice = snapshot.naming, Voice(snapshot.setting)
    assert naming and naming.means is not None
    contender, standing = naming.contenders[player], snapshot.standings[player]
    named, count, who = contender.named, len(naming.means), standing.short_label
    assert named is not None
    is_right, opening = named in naming.best, f"{who} named {voice.name(named)}"
    if len(naming.best) == count:
        truth = f"{opening}, but every {voice.machine} has the same mean."
        return NamingVerdict(True, "Any name was right", truth, "", "")
    means = float(naming.means[named]), float(naming.means[naming.best[0]])
    decimals = decimals_to_tell_apart(means)
    own, best = (snapshot.payout.with_unit(figure(mean, decimals)) for mean in means)
    average = snapshot.setting.units.either("mean", "mean, the lowest,")
    if is_right:
        which = "the best" if len(naming.best) == 1 else f"one of the {len(naming.best)} best"
        truth = f"{opening}, {which}: its {average} is {own}."
    else:
        verb = "was" if len(naming.best) == 1 else "were"
        truth = f"{opening}, whose mean is {own}. The best {verb} "
        lowest = snapshot.setting.units.either("", "only ")
        truth += f"{voice.several(list(naming.best))}, at {lowest}{best}."
    follows, is_backed, evidence = _evidence(contender, voice, count)
    if not follows:
        headline = "Right, by luck" if is_right else "Wrong, against the evidence"
    elif is_backed:
        headline = "Right, as the evidence suggested" if is_right else "Wrong, by bad luck"
    else:
        headline = "Right, with luck" if is_right else "Wrong, on thin evidence"
    found = contender.chances()
    basis = "" if found.chances is None else found.basis
    return NamingVerdict(is_right, headline, truth, evidence, basis)


def _evidence(contender: Contender, voice: Voice, count: int) -> tuple[bool, bool, str]:
    """Whether the name followed the evidence, whether that made it likely, and a sentence."""
    named, found = contender.named, contender.chances()
    assert named is not None
    if not contender.pulls:
        return True, False, f"It was a blind guess: 1 chance in {count}."
    if found.chances is None:
        if not contender.results_of_named:  # So nothing spoke against it either.
            return True, False, f"It had no result. {found.basis}"
        follows = named in contender.leaders
        return follows, False, f"Its average was {'' if follows else 'not '}the best. {found.basis}"
    chance, likeliest = float(found.chances[named]), int(found.chances.argmax())
    follows = chance >= found.chances[likeliest] - _LEVEL
    pulls = counted(contender.pulls, voice.setting.words.pull)
    sentence = f"After {pulls}, that name's chance of being right was {shown_chance(chance)}"
    if not follows:
        sentence += f", and {voice.name(likeliest)} had {shown_chance(found.chances[likeliest])}"
    elif chance < 0.95:
        sentence += ", and no other had much more" if likeliest != named else ", the highest"
    is_backed = chance >= max(0.5, 1 / count + _BETTER_THAN_BLIND)
    return follows, is_backed and contender.results_of_named > 0, f"{sentence}."


def shown_chance(chance: float) -> str:
    """No run of payouts makes a machine certain, though the arithmetic may round it so."""
    return percent(min(max(chance, 1e-9), 1 - 1e-9))
