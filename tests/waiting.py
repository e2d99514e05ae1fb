"""Tests wait for a condition, never for a time. This limit only ends one that hangs."""

HANG_SECONDS = 300
