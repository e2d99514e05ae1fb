"""A forked child has the environment of the process that it is a copy of, not that of its test."""

import os

from bandit_engine.own import isolation


def serve(home, *arguments):
    os.environ.update(HOME=home, USERPROFILE=home)
    isolation._serve(*arguments)
