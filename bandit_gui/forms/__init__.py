"""The forms for a world and for policies."""
