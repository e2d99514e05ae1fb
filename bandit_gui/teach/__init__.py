"""The teaching tools of the Play screen. Each is off until it is asked for."""
