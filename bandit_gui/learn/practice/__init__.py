"""Practice: endless problems, with hints, the working and a record of what is mastered."""
