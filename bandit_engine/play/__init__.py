"""A game: players on one deal of a world, and a cursor."""
