"""The one round, and the logs and curves that it fills."""
