"""What the teaching tools work out about a game."""
