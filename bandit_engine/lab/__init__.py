"""Experiments: many runs of several policies."""
