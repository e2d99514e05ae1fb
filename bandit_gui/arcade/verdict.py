"""A match and a record, in plain words."""

from bandit_engine.arcade.ladder import Rung
from bandit_engine.arcade.record import FAIR_TRIAL, Tally
from bandit_engine.base.wording import counted, exact
from bandit_engine.play.game import Game
from bandit_engine.play.snapshots import REPORT_EVERY, Snapshot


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
            f"Here your average counts: stay within half a win of it over {FAIR_TRIAL} matches. "
            "A gambler often wins by a little, but sometimes loses by a lot."
        )
    if not snapshot.told_round:
        return (
            f"Win more often than it does, with {snapshot.rounds} coins each on the same "
            f"machines. You hear its score every {REPORT_EVERY} coins."
        )
    yours, theirs = totals(snapshot)
    how = "ahead" if yours > theirs else "behind" if yours < theirs else "level"
    return f"After {snapshot.told_round} coins you were {how}, {yours} to {theirs}."


def headline(game: Game, rung: Rung) -> str:
    yours, theirs = (round(player.winnings[game.last_round]) for player in game.players)
    if game.resigned:
        return f"You resigned after {counted(game.last_round, 'coin')}"
    if yours == theirs:
        return f"A tie with {rung.name}, {yours} each"
    if yours > theirs:
        return f"You beat {rung.name}, {yours} to {theirs}!"
    return f"{rung.name} wins, {theirs} to {yours}"


def reasons(game: Game, rung: Rung, lead: float, by_choices: float) -> list[str]:
    """The best machine, and the lead split into choices and luck so that the figures add up."""
    chances, by_choices = game.deck.means_at(0), round(by_choices, 1)
    best, by_luck = int(chances.argmax()), round(lead - by_choices, 1)
    yours, theirs = (int((p.choices[: game.last_round] == best).sum()) for p in game.players)
    choices, luck = "You chose equally well.", "Luck favoured neither of you."
    if by_choices:
        chooser = "You" if by_choices > 0 else rung.name
        choices = f"{chooser} chose better, by {_wins(by_choices)} on average."
    if by_luck:
        luck = f"Luck favoured {'you' if by_luck > 0 else rung.name}, by {_wins(by_luck)}."
    found = f"Machine {best + 1} was the best. You put {counted(yours, 'coin')} in it"
    return [f"{found}, and {rung.name} put in {theirs}.", choices, luck]


def real_name(rung: Rung) -> str:
    """Without its symbols, which wait for the workings."""
    return rung.real_name.partition(" (")[0]


def record_line(tally: Tally, rung: Rung) -> str:
    counts = {"won": tally.wins, "lost": tally.losses, "tied": tally.ties}
    counts["resigned"] = tally.resigned
    told = ", ".join(f"{verb} {count}" for verb, count in counts.items() if count).capitalize()
    if not tally.finished:
        return told and f"{told}."
    split = f"Chose better in {tally.chose_better}, luckier in {tally.luckier}."
    if rung.is_perfect:
        return f"{_average(tally)}. {told}. {split}"
    return f"{told}. {split} {_average(tally)}."


def progress(tally: Tally, rung: Rung) -> str:
    """Towards the goal against perfect play, where one match says little."""
    goal = f"The goal: within half a win, over {FAIR_TRIAL} matches or more."
    if tally.meets_the_goal(rung):
        goal = "You have kept up with perfect play!"
    matches = "1 match" if tally.finished == 1 else f"{tally.finished} matches"
    return f"{_average(tally)}, after {matches}. {goal}" if tally.finished else goal


def _average(tally: Tally) -> str:
    # Near the goal, tenths could show it as met when it is not.
    lead = round(tally.average_lead, 2 if abs(tally.average_lead) < 1 else 1)
    margin = f"{_wins(lead)} {'ahead' if lead > 0 else 'behind'}"
    return f"On average {margin if lead else 'level'}"


def _wins(amount: float) -> str:
    return "1 win" if abs(amount) == 1 else f"{exact(abs(amount))} wins"
