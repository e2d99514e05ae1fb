"""The class challenge, its results and the gradebook."""
