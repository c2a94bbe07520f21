"""Make multi-document training rows from a corpus of single news stories.

    python scripts/related_sets.py STORIES... -o related.jsonl.gz

A row holds stories on one event. Its references are the opening of one more story on that event,
which is held out and so stands for an independent writer, and the stories' own summaries joined.
Needs SciPy, which the `train` extra brings.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from excerpta import read_corpus, split

WORD = re.compile(r"\w+")
KEY_TERMS = 40
OPENING_WORDS = 400
LEAST_COSINE = 0.3
# Above this share of word pairs in common, one story is a rewrite of the other.
MOST_SHARED_PAIRS = 0.4
SET_SIZES = (2, 2, 2, 3, 3, 4, 5, 7, 10)
REFERENCE_WORDS = (100, 180, 250, 250)


def key_term_vectors(texts):
    """Unit TF-IDF rows over each story's most telling words."""
    counts = [Counter(WORD.findall(text.lower())[:OPENING_WORDS]) for text in texts]
    stories_with = Counter(word for count in counts for word in count)
    column = {word: number for number, word in enumerate(stories_with)}
    idf = np.log(len(texts) / np.array(list(stories_with.values())))
    rows, columns, values = [], [], []
    for row, count in enumerate(counts):
        own = np.array([column[word] for word in count], int)
        weights = (1 + np.log(list(count.values()))) * idf[own]
        best = np.argsort(-weights, kind="stable")[:KEY_TERMS]
        rows += [row] * len(best)
        columns += own[best].tolist()
        values += (weights[best] / (np.linalg.norm(weights[best]) + 1e-9)).tolist()
    return sparse.csr_array((values, (rows, columns)), dtype=np.float32)


def neighbours(vectors):
    """For each story, the others on its event, nearest first."""
    transposed = vectors.T.tocsr()
    for start in range(0, vectors.shape[0], 1000):
        cosines = vectors[start : start + 1000] @ transposed
        for row, (first, last) in enumerate(pairwise(cosines.indptr), start):
            near = first + np.flatnonzero(cosines.data[first:last] > LEAST_COSINE)
            ranked = cosines.indices[near[np.argsort(-cosines.data[near], kind="stable")]]
            yield [other for other in ranked.tolist() if other != row]


def word_pairs(text):
    return set(pairwise(WORD.findall(text.lower())))


def up_to(words, sentences):
    kept = []
    for sentence in sentences:
        if words <= 0:
            break
        kept.append(sentence)
        words -= len(sentence.split())
    return " ".join(kept)


def make_row(held_out, near, chance):
    words, size = chance.choice(REFERENCE_WORDS), chance.choice(SET_SIZES)
    opening = up_to(words, (sentence.text for sentence in split(held_out.documents[0], "en")))
    own = word_pairs(opening)
    members = []
    for story in near[:20]:
        if len(own & word_pairs(story.documents[0])) < MOST_SHARED_PAIRS * len(own):
            members.append(story)
    members = members[:size]
    if len(members) < 2 or len(opening.split()) < words:
        return None
    summaries = [story.references[0].splitlines() for story in [*members, held_out]]
    # Every story's first point, then every story's second.
    points = [lines[rank] for rank in range(4) for lines in summaries if rank < len(lines)]
    return {
        "id": held_out.id,
        "documents": [story.documents[0] for story in members],
        "references": [opening, up_to(words, (point.rstrip(" .") + "." for point in points))],
        "language": "en",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("stories", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--rows", type=int, default=2500)
    options = parser.parse_args()

    stories = [story for path in options.stories for story in read_corpus(path)]
    near = list(neighbours(key_term_vectors([story.documents[0] for story in stories])))
    chance = random.Random(0)
    used, lines = Counter(), []
    for number in chance.sample(range(len(stories)), len(stories)):
        # So that a few long-running events do not fill the corpus.
        fresh = [other for other in near[number] if used[other] < 3]
        if len(fresh) < 2 or used[number] >= 3:
            continue
        if row := make_row(stories[number], [stories[other] for other in fresh], chance):
            used.update(fresh[: len(row["documents"])])
            lines.append(json.dumps(row) + "\n")
        if len(lines) == options.rows:
            break
    options.output.write_bytes(gzip.compress("".join(lines).encode(), 3, mtime=0))
    print(f"{options.output}: {len(lines)} rows")


if __name__ == "__main__":
    main()
