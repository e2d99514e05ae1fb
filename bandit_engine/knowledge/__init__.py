"""What a player can know: evidence, beliefs, posteriors and its own dice."""
