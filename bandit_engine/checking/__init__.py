"""Whether a student's policy makes the choices of a built-in rule."""
