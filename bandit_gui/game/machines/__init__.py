"""What a machine shows, and how it is painted."""
