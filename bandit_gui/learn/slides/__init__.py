"""A lesson as slides, and presenting them with a remote."""
