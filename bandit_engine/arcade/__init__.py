"""The first game, the ladder of opponents with its record, and the coach."""
