"""Charts as plain data, for the window and for notebooks."""
