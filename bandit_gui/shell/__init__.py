"""The launch, the window and its menu."""
