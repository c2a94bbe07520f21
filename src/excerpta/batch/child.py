"""A worker process: a job and then chunks on standard input, results on standard output."""

import os
import pickle
import sys
from contextlib import suppress

from excerpta.errors import ExcerptaError


def serve() -> None:
    # Whatever a library prints must not land among the results.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def reply(message: object) -> None:
        pickle.dump(message, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()

    job = pickle.load(sys.stdin.buffer)
    try:
        worker = job.load()
    except (ExcerptaError, OSError) as error:
        reply(error)
        return
    reply(None)
    while True:
        reply(worker(pickle.load(sys.stdin.buffer)))


if __name__ == "__main__":
    # The pipes close when the parent ends, however it ends.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        serve()
    os._exit(0)
