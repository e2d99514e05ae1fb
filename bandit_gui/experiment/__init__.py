"""The view of an experiment, which the Lab and lessons embed."""
