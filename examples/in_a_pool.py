"""Summarize a corpus in a pool of processes, from Python.

    python examples/in_a_pool.py corpus.jsonl [MODEL]

Prints each row's id and summary as JSON, in order.
"""

import json
import multiprocessing
import os
import sys
from itertools import islice

# One BLAS thread a process. This has to come before NumPy is imported.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

from excerpta import Summarizer, read_corpus

summarizer = None


def keep(model):
    """Runs once in each process, so that the model is not sent again with every task."""
    global summarizer
    summarizer = model


def summarize_rows(rows):
    # Many rows a call share their matrix products. Only the text goes back: a Summary would
    # carry its documents along.
    summaries = summarizer.summarize_many(rows, sentences=2)
    return [{"id": row.id, "summary": str(s)} for row, s in zip(rows, summaries, strict=True)]


def in_groups(rows, size=64):
    while group := list(islice(rows, size)):
        yield group


def main(corpus, model="default"):
    context = multiprocessing.get_context("spawn")
    with context.Pool(initializer=keep, initargs=[Summarizer.load(model)], processes=2) as pool:
        for records in pool.imap(summarize_rows, in_groups(read_corpus(corpus))):
            for record in records:
                print(json.dumps(record))


if __name__ == "__main__":
    main(*sys.argv[1:])
