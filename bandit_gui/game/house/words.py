"""The words for a game against a house that guesses. Machines go by their keys' numbers."""

from bandit_engine.base.wording import counted, figure
from bandit_engine.play.guesses import Guesses
from bandit_engine.play.predictability import Departure, Pattern, Predictability
from bandit_engine.play.snapshots import Snapshot, Standing, report_every

OWN_HOUSES = (
    "Each player met a house of their own, so the least regret need not go with the most won. "
    "Winnings decide."
)


def coin_or_die(machines: int) -> str:
    """What would pull at random, to stand in a sentence."""
    return "a fair coin" if machines == 2 else f"a fair {machines}-sided die"


def mean_count(count: float) -> str:
    return figure(count, 0 if count.is_integer() else 1)


def last_guess(snapshot: Snapshot, guesses: Guesses) -> tuple[str, bool | None]:
    """The latest round in a sentence, and whether the player escaped. None if that is not known."""
    house, standing = f"The {guesses.guesser.name}", snapshot.followed_standing
    if waiting := len(guesses.pulls) - guesses.rounds:
        return f"{counted(waiting, 'pull')} not yet reported.", None
    if not guesses.rounds:
        return f"{house} has made its first guess.", None
    guess, pull = guesses.recent[-1] + 1, int(guesses.pulls[-1]) + 1
    if guess == pull:
        return f"{house} guessed {guess}, and caught {who(standing)}.", False
    return f"{house} guessed {guess}, but {who(standing)} pulled {pull}.", True


def score_line(standing: Standing, guesses: Guesses) -> str:
    house = f"{guesses.guesser.name}: {guesses.caught:,}"
    return f"{standing.short_label}: {guesses.escaped:,}, {house}"


def chance_line(guesses: Guesses, machines: int) -> str:
    return f"{coin_or_die(machines)} averages {mean_count(guesses.by_chance)}"


def score_verdict(standing: Standing, ending: Predictability, machines: int) -> str:
    """Who did better is told against random pulls, which on many machines mostly escape."""
    player = who(standing)
    if not ending.is_tested:
        return "No verdict on a game that was edited or stopped early."
    if ending.is_too_short:
        return f"Too few pulls to tell {player} from {coin_or_die(machines)}."
    if ending.score is Departure.FEWER:
        return f"The mind reader caught {player} more often than chance explains."
    if ending.score is Departure.MORE:
        return f"{standing.short_label} beat the mind reader by more than chance explains."
    return f"{standing.short_label} scored as {coin_or_die(machines)} might."


def usual_wins(ending: Predictability, machines: int) -> str:
    low, high = ending.usual_wins
    return f"{coin_or_die(machines)} nearly always scores {low:,} to {high:,}"


def habit_sentences(standing: Standing, guesses: Guesses, machines: int) -> str:
    """The most telling pattern, any tendency to switch, and whether chance could explain them."""
    ending, player = guesses.ending, who(standing)
    assert ending is not None
    said = []
    if ending.switching is not Departure.USUAL:
        pairs = guesses.rounds - 1
        said.append(
            f"{standing.short_label} switched in {ending.switches:,} of {pairs:,} cases, where "
            f"{coin_or_die(machines)} averages {mean_count(pairs * (machines - 1) / machines)}."
        )
    if ending.patterns:
        told = pattern_sentence(ending.patterns[0], player)
        if ending.pattern_stands_out or not ending.is_tested:
            said.insert(0, f"{told}.")
        else:
            said.append(f"{told}, which {'alone ' if said else ''}could be chance.")
    if not ending.is_tested or ending.is_too_short:
        return " ".join(said)
    if not ending.has_habit:
        return " ".join(["No clear habit.", *said])
    gave_away = ending.score is Departure.FEWER
    return " ".join([f"A habit gave {player} away." if gave_away else "A habit showed.", *said])


def pattern_sentence(pattern: Pattern, player: str) -> str:
    after = f"After {pattern_name(pattern)}" if pattern.pulls else "In all"
    cases = f"{pattern.times:,} of {counted(pattern.cases, 'case')}"
    return f"{after} {player} went to {pattern.favourite + 1} in {cases}"


def pattern_name(pattern: Pattern) -> str:
    return ", ".join(str(machine + 1) for machine in pattern.pulls)


def rules(snapshot: Snapshot) -> str:
    """What a person is told before and during the game."""
    coin = coin_or_die(len(snapshot.names))
    text = (
        "Before each pull the house guesses it, from the pulls so far. If it is right you get "
        f"nothing, and if not you win 1. Can you match {coin}?\n\n"
    )
    if snapshot.hidden:
        return text + (
            f"Everyone meets a house of their own. Win the most in "
            f"{counted(snapshot.rounds, 'pull')}. You hear your opponents' totals every "
            f"{report_every(snapshot.rounds)} rounds."
        )
    return f"{text}After {counted(snapshot.rounds, 'pull')} it shows what it has learned of you."


def who(standing: Standing) -> str:
    return "you" if standing.is_you else standing.short_label
