"""The view of a game, which Play and lessons embed."""
