"""Checking a student's policy against a rule."""
