"""A seat gives a player a colour and a marker. Seat 0 is the person's, even when empty."""

from bandit_engine.play.snapshots import Snapshot


def seat_of(snapshot: Snapshot, player: int) -> int:
    return player + (not snapshot.mode.has_person)


def followed_seat(snapshot: Snapshot) -> int:
    return seat_of(snapshot, snapshot.followed.player)
