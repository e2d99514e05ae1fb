"""“Which machine next?”, worked by hand from a table, and sheets of it for a class."""
