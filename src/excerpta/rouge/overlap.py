"""Counting what a summary and a reference share.

A text here is lines of tokens from `tokens.encode`. rouge-score-rs counts the common metrics; it
breaks ties between equally long subsequences as the Perl script does.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from rouge_score_rs.rouge_scorer import RougeScorer, lcs_ind

# Our names for the metrics that the library has, with its own and the size of their n-grams.
NATIVE = {f"rouge{size}": (f"rouge{size}", size) for size in range(1, 10)} | {
    "rougeL": ("rougeLsum", 1),
    "rougeLsum": ("rougeLsum", 1),
    "rougeLsent": ("rougeL", 1),
}


class Overlap(NamedTuple):
    matches: int
    summary_size: int
    reference_size: int


@cache
def native_scorer(metrics: tuple[str, ...]) -> Callable[[str, str], dict[str, Any]]:
    """Takes the reference, then the summary, and answers under the library's names."""
    names = dict.fromkeys(NATIVE[name][0] for name in metrics)
    scorer: Any = RougeScorer
    score: Callable[[str, str], dict[str, Any]] = scorer(list(names)).score
    return score


def native_overlaps(metrics: tuple[str, ...], summary: str, reference: str) -> dict[str, Overlap]:
    scores = native_scorer(metrics)(reference, summary)
    ours, theirs = len(summary.split()), len(reference.split())
    overlaps = {}
    for metric in metrics:
        name, size = NATIVE[metric]
        our_size, their_size = max(ours - size + 1, 0), max(theirs - size + 1, 0)
        overlaps[metric] = Overlap(round(scores[name].recall * their_size), our_size, their_size)
    return overlaps


def ngrams(tokens: list[str], size: int) -> list[tuple[str, ...]]:
    return [tuple(tokens[start : start + size]) for start in range(len(tokens) - size + 1)]


def skip_grams(tokens: list[str], gap: int) -> list[tuple[str, ...]]:
    """Single words, and pairs with at most `gap` words between them."""
    # The Perl script leaves the last word out of the single words.
    units: list[tuple[str, ...]] = [(token,) for token in tokens[:-1]]
    for distance in range(1, min(gap + 2, len(tokens))):
        units += zip(tokens, tokens[distance:], strict=False)
    return units


def unit_overlap(ours: list[tuple[str, ...]], theirs: list[tuple[str, ...]]) -> Overlap:
    return Overlap((Counter(ours) & Counter(theirs)).total(), len(ours), len(theirs))


def byte_limited_overlap(
    summary: str, reference: str, longer_summary: str, longer_reference: str
) -> Overlap:
    """Summary-level ROUGE-L under a byte limit, with the slip that published figures carry.

    The Perl script seeks subsequences in texts whose every line may reach the limit, and takes
    recall over that longer reference. Only then does it cap the matches by the texts as cut.
    """
    sentences = [line.split() for line in longer_summary.split("\n")]
    marked: Counter[str] = Counter()
    indexes_of: Any = lcs_ind
    for tokens in map(str.split, longer_reference.split("\n")):
        union = {index for sentence in sentences for index in indexes_of(tokens, sentence)}
        marked.update(tokens[index] for index in union)
    ours = Counter(summary.split())
    matches = (marked & ours & Counter(reference.split())).total()
    return Overlap(matches, ours.total(), len(longer_reference.split()))
