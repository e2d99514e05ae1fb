"""The class challenge."""
