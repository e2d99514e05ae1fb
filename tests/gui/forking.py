"""A worker that starts a student's policy as a copy of itself, with the libraries already loaded.

A new Python for each costs half a second. test_real_window.py starts one as the app does.
"""

import multiprocessing
import os

from bandit_engine.own import isolation
from bandit_engine.processes.workers import _serve


def serve(pipe):
    context, parents_ends = multiprocessing.get_context("fork"), [pipe]

    def noted_pipe(duplex):
        inbox, outbox = context.Pipe(duplex)
        parents_ends.append(inbox)
        return inbox, outbox

    # A child learns of its worker's death from a pipe that nobody reads any more.
    os.register_at_fork(after_in_child=lambda: [end.close() for end in parents_ends])
    # This process ends with the test. Importing unittest.mock would double the time of its start.
    multiprocessing.Pipe, multiprocessing.get_context = noted_pipe, lambda method: context
    isolation._quickest_context = lambda: context
    _serve(pipe)
