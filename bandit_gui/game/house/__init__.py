"""The score against a house that guesses, and the habit that it found."""
