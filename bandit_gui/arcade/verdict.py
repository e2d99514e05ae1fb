"""A match and a record, in plain words."""

from bandit_engine.arcade.ladder import Rung
from bandit_engine.arcade.record import STREAK_NEEDED, MatchOutcome, WinsAndLosses
from bandit_engine.base.wording import counted, exact, rounded
from bandit_engine.play.snapshots import REPORT_EVERY, Snapshot
from bandit_gui.play.arcade_games import MatchResult


def totals(snapshot: Snapshot) -> tuple[int, int]:
    """The person's wins and the opponent's, at the last round for which both are known."""
    yours, theirs = (
        round(each.winnings_curve[snapshot.told_round // each.stride])
        for each in snapshot.standings
    )
    return yours, theirs


def standing(snapshot: Snapshot, rung: Rung) -> str:
    if not snapshot.told_round and rung.is_perfect:
        return (
            "Here only your choices count, not luck. Give away no more than half a win to it, "
            f"{STREAK_NEEDED} matches in a row."
        )
    if not snapshot.told_round:
        return (
            f"Win more often than it does, with {snapshot.rounds} coins each on the same "
            f"machines. You hear its score every {REPORT_EVERY} coins."
        )
    yours, theirs = totals(snapshot)
    how = "ahead" if yours > theirs else "behind" if yours < theirs else "level"
    return f"After {snapshot.told_round} coins you were {how}, {yours} to {theirs}."


def headline(result: MatchResult) -> str:
    (yours, theirs), rung = result.wins, result.rung
    if result.outcome.resigned:
        return f"You resigned after {counted(result.rounds, 'coin')}"
    if yours == theirs:
        return f"A tie with {rung.name}, {yours} each"
    if yours > theirs:
        return f"You beat {rung.name}, {yours} to {theirs}!"
    return f"{rung.name} wins, {theirs} to {yours}"


def reasons(result: MatchResult) -> list[str]:
    """The best machine, and the lead split into choices and luck so that the figures add up."""
    (yours, theirs), rung = result.pulls_of_best, result.rung
    by_choices = rounded(result.outcome.by_choices, 1)
    by_luck = rounded(result.outcome.lead - by_choices, 1)
    choices, luck = "You chose equally well.", "Luck favoured neither of you."
    if by_choices:
        chooser = "You" if by_choices > 0 else rung.name
        choices = f"{chooser} chose better, by {_wins(by_choices)} on average."
        if rung.is_perfect:
            choices = f"Going by what you had seen, {choices}"
    if by_luck:
        luck = f"Luck favoured {'you' if by_luck > 0 else rung.name}, by {_wins(by_luck)}."
    found = f"Machine {result.best + 1} was the best. You put {counted(yours, 'coin')} in it"
    return [f"{found}, and {rung.name} put in {theirs}.", choices, luck]


def real_name(rung: Rung) -> str:
    """The name of the opponent's algorithm, without its parameters."""
    return rung.real_name.partition(" (")[0]


def record_line(tally: WinsAndLosses, rung: Rung) -> str:
    counts = {"won": tally.wins, "lost": tally.losses, "tied": tally.ties}
    counts["resigned"] = tally.resigned
    told = ", ".join(f"{verb} {count}" for verb, count in counts.items() if count).capitalize()
    if not tally.finished:
        return told and f"{told}."
    if rung.is_perfect:
        return f"{told}. Longest run of keeping up: {tally.best_streak}."
    split = f"Chose better in {tally.chose_better} of {tally.finished}, luckier in {tally.luckier}."
    return f"{told}. {split} {_average(tally)}."


def progress(tally: WinsAndLosses, ended: MatchOutcome) -> str:
    """A sentence on how near the person is to the goal against perfect play."""
    goal = f"The goal: half a win at most, {STREAK_NEEDED} matches in a row."
    if ended.resigned:
        return "Resigning ends a run of keeping up."
    cost = rounded(ended.by_choices, 1)
    told = f"Your choices gave away {_wins(cost) if cost else 'nothing'}"
    if not ended.kept_up:
        return f"{told}. {goal}"
    if tally.streak >= STREAK_NEEDED:
        return f"{told}. You have kept up with perfect play, {tally.streak} matches in a row!"
    return f"{told}, so you kept up. That is {tally.streak} in a row, of {STREAK_NEEDED}."


def _average(tally: WinsAndLosses) -> str:
    lead = rounded(tally.average_lead, 1)
    margin = f"{_wins(lead)} {'ahead' if lead > 0 else 'behind'}"
    return f"On average {margin if lead else 'level'}"


def _wins(amount: float) -> str:
    return "1 win" if abs(amount) == 1 else f"{exact(abs(amount))} wins"
