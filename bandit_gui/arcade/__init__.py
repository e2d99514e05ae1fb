"""The simple side of Play: the warm-up, and the ladder of opponents."""
