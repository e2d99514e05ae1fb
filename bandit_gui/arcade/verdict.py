"""A match, a set and a record, in plain words. A match is won, and an opponent is beaten."""

from bandit_engine.arcade.ladder import Rung
from bandit_engine.arcade.record import EarlierRecord, LadderRecord, WinsAndLosses
from bandit_engine.arcade.sets import (
    ALLOWANCE,
    SET_LENGTH,
    MatchSet,
    SetState,
    wins_in_words,
)
from bandit_engine.base.wording import counted, figure, rounded
from bandit_engine.play.grades import LEVEL_GAP
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.play.arcade_games import MatchResult

HOW_DRAWN = "Each machine's chance of winning is drawn at random: 0 to 100%, all equally likely."
DOES_NOT_COUNT = "This match is no part of your set: it is a replay, or was begun elsewhere."
_NEAR_MISS = 0.5  # In wins given away over a set.


def totals(snapshot: Snapshot) -> tuple[int, int]:
    """The person's wins and the opponent's, at the last round for which both are known."""
    yours, theirs = (
        round(each.winnings_curve[snapshot.told_round // each.stride])
        for each in snapshot.standings
    )
    return yours, theirs


def which_match(played: MatchSet) -> str:
    number = len(played.matches) + 1
    return f"Match {number} of {SET_LENGTH}" if number <= SET_LENGTH else "A deciding match"


def standing(snapshot: Snapshot, rung: Rung) -> str:
    if snapshot.told_round:
        yours, theirs = totals(snapshot)
        how = "ahead" if yours > theirs else "behind" if yours < theirs else "level"
        told = f"After {snapshot.told_round} coins you were {how}, {yours} to {theirs}."
        if snapshot.told_round == (stride := snapshot.standings[1].stride):
            told += f" Its coins are turned over {stride} at a time."
        return told
    goal = f"give away fewer than {rung.short_name} over {SET_LENGTH} matches to take the set"
    if rung.is_perfect:
        goal = f"give away at most {ALLOWANCE} wins over {SET_LENGTH} matches to keep up"
    return f"{HOW_DRAWN}\nLuck can win a match. Poor choices give wins away: {goal}."


def heading(result: MatchResult, played: MatchSet | None) -> tuple[str, str]:
    """A title and a line below it. The set comes first once it is decided."""
    rung, ended = result.rung, result.outcome
    if ended.resigned:
        title = f"You resigned after {counted(result.rounds, 'coin')}"
        lost = "That loses the set. The next one starts level."
        return title, lost if played else DOES_NOT_COUNT if result.rounds else ""
    if played is None or played.state is SetState.OPEN:
        mark = "!" if ended.lead > 0 else ""
        return _who_won(result, "the") + mark, _state_of(played) if played else DOES_NOT_COUNT
    is_won, yours = played.state is SetState.WON, played.given_away[0]
    if rung.is_perfect:
        title = f"You kept up with {rung.name}!" if is_won else f"{rung.name} takes the set"
        why = f"you gave away {figure(yours, 1)} wins, and the limit is {ALLOWANCE}"
    else:
        title = f"You have beaten {rung.name}!" if is_won else f"{rung.name} takes the set"
        why = f"{'you' if is_won else 'it'} played better, by {wins_in_words(played.by_play)}"
    if not is_won and len(played.matches) >= SET_LENGTH and played.by_play >= -_NEAR_MISS:
        title += ", but only just"
    return title, f"Over the set {why}.\n{_who_won(result, 'this')}."


def reckoning(result: MatchResult) -> tuple[str, str, str]:
    """Of a finished match: who played better, whom luck favoured, and who won."""
    ended, other = result.outcome, result.rung.short_name
    play = "You played equally well"
    if ended.by_play > LEVEL_GAP and result.was_never_tested:
        play = f"{other} gave more away"
    elif abs(ended.by_play) > LEVEL_GAP:
        play = f"{'You' if ended.by_play > 0 else other} played better"
    elif result.was_never_tested:
        play = "Play made no real difference"
    luck = "Luck was about even"
    if abs(ended.by_luck) > LEVEL_GAP:
        luck = f"Luck favoured {'you' if ended.by_luck > 0 else other}"
    won = f"{'You' if ended.lead > 0 else other} won by {abs(ended.lead)}"
    return play, luck, won if ended.lead else "A tie"


def play_in_words(result: MatchResult) -> str:
    yours, theirs = result.outcome.given_away
    if result.was_never_tested and not result.outcome.resigned:
        return "Your first machine kept paying, so this match held no real choice for you."
    return (
        f"Compared with perfect play, you gave away {figure(yours, 1)} wins, and "
        f"{result.rung.short_name} {figure(theirs, 1)}."
    )


def real_name(rung: Rung) -> str:
    """The name of the opponent's algorithm, without its parameters."""
    return rung.real_name.partition(" (")[0]


def record_line(record: LadderRecord, rung: Rung) -> str:
    states, played = [each.state for each in record.sets(rung)], record.open_set(rung)
    sets = _counts(won=states.count(SetState.WON), lost=states.count(SetState.LOST))
    matches = _results(record.tally(rung))
    parts = [sets and f"Sets: {sets}.", matches and f"Matches: {matches}."]
    return " ".join(filter(None, [*parts, _state_of(played) if played.matches else ""]))


def earlier_line(earlier: EarlierRecord, rung: Rung) -> str:
    tally, goal = earlier.tally, "kept up" if rung.is_perfect else "beaten"
    told = f"Under the earlier rules{f', {goal}' * earlier.met_the_goal}: {_results(tally)}."
    if not tally.finished:
        return told
    if rung.is_perfect:
        return f"{told} Longest run of keeping up: {earlier.best_streak}."
    lead = rounded(tally.lead / tally.finished, 1)
    margin = f"{wins_in_words(lead)} {'ahead' if lead > 0 else 'behind'}" if lead else "level"
    return (
        f"{told} On better machines in {earlier.better_machines}, luckier in {earlier.luckier}. "
        f"On average {margin}."
    )


def _who_won(result: MatchResult, which: str) -> str:
    yours, theirs = result.outcome.wins
    if yours == theirs:
        return f"{which.capitalize()} match is a tie, {yours} each"
    winner = "You" if yours > theirs else result.rung.name
    return f"{winner} won {which} match, {max(yours, theirs)} to {min(yours, theirs)}"


def _state_of(played: MatchSet) -> str:
    """Of a set that is open."""
    left = SET_LENGTH - len(played.matches)
    if left <= 0:
        return "The set is level, so it goes to a deciding match."
    how = "The set is level"
    if played.rung.is_perfect:
        how = "You are keeping up"
    elif abs(played.by_play) > LEVEL_GAP:
        leads = played.by_play > 0
        how = f"You have given away {'less, and lead' if leads else 'more, and trail in'} the set"
    return f"{how}, with {left} {'match' if left == 1 else 'matches'} to go."


def _results(tally: WinsAndLosses) -> str:
    return _counts(won=tally.wins, lost=tally.losses, tied=tally.ties, resigned=tally.resigned)


def _counts(**counts: int) -> str:
    return ", ".join(f"{verb} {count}" for verb, count in counts.items() if count)
