"""Counting what two token sequences share."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple


class Text(NamedTuple):
    tokens: list[str]
    counts: Counter[str]
    sentences: list[list[str]]


Overlap = tuple[int, int, int]
"""The units that match, the summary's units, and the reference's."""


def _matches(
    ours: Counter[str] | Counter[Hashable], theirs: Counter[str] | Counter[Hashable]
) -> int:
    matches = 0
    for unit in ours.keys() & theirs.keys():
        one, other = ours[unit], theirs[unit]
        matches += one if one < other else other
    return matches


def _overlap(ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> Overlap:
    distinct = set(theirs)
    if len(distinct) == len(theirs):
        matches = len(distinct.intersection(ours))
    else:
        shared = distinct.intersection(ours).__contains__
        matches = _matches(Counter(filter(shared, ours)), Counter(filter(shared, theirs)))
    return matches, len(ours), len(theirs)


def ngrams(tokens: list[str], size: int) -> list[tuple[str, ...]]:
    if size > len(tokens):
        return []
    return list(zip(*[tokens[start:] for start in range(size)], strict=False))


def word_overlap(summary: Text, reference: Text) -> Overlap:
    return _matches(summary.counts, reference.counts), len(summary.tokens), len(reference.tokens)


def ngram_overlap(size: int, summary: Text, reference: Text) -> Overlap:
    """N-grams run on across the end of a sentence."""
    return _overlap(ngrams(summary.tokens, size), ngrams(reference.tokens, size))


def skip_overlap(gap: int, summary: Text, reference: Text) -> Overlap:
    """Single words, and pairs with at most `gap` words between them."""

    def units(tokens: list[str]) -> list[Hashable]:
        # The Perl script leaves the last word out of the single words.
        found: list[Hashable] = list(tokens[:-1])
        for distance in range(1, min(gap + 2, len(tokens))):
            found += zip(tokens, tokens[distance:], strict=False)
        return found

    return _overlap(units(summary.tokens), units(reference.tokens))


def _bit_positions(sentences: list[list[str]]) -> tuple[dict[str, int], list[int]]:
    """A bit for each token: the bits of each word, and those of each sentence.

    An unused bit after each sentence stops a carry, so all are worked on in one integer.
    """
    words: dict[str, int] = {}
    spans = []
    bit = 1
    for sentence in sentences:
        first = bit
        for token in sentence:
            words[token] = words[token] | bit if token in words else bit
            bit += bit
        spans.append(bit - first)
        bit += bit
    return words, spans


# Both kinds of ROUGE-L hold a column of the longest-common-subsequence table in an integer, with
# a zero bit wherever the length rises (Allison and Dix 1986; Hyyrö 2004).


def sequence_overlap(summary: Text, reference: Text) -> Overlap:
    """The longest common subsequence of the two texts, each taken as one sentence."""
    words, (everything,) = _bit_positions([reference.tokens])
    column = everything
    for matching in filter(None, map(words.get, summary.tokens)):
        moved = column & matching
        column = ((column + moved) | (column - moved)) & everything
    return (everything ^ column).bit_count(), len(summary.tokens), len(reference.tokens)


def union_overlap(summary: Text, reference: Text) -> Overlap:
    """Summary-level ROUGE-L: the reference's tokens that lie on a longest common subsequence of
    their sentence with any of the summary's. Of equally long ones, Perl's is taken."""
    words, spans = _bit_positions(reference.sentences)
    everything = sum(spans)
    marked = 0
    for sentence in summary.sentences:
        # For each column: the rows that match, and the rows at which a walk back must stop.
        steps = []
        column, rises, changed = everything, 0, False
        for matching in map(words.get, sentence):
            if matching:
                moved = column & matching
                column = ((column + moved) | (column - moved)) & everything
                rises = everything ^ column
                steps.append((matching, matching | rises))
                changed = True
            elif changed:
                steps.append((0, rises))
                changed = False
        steps.reverse()
        for rows in spans:
            for matching, stops in steps:
                if not (ahead := stops & rows):
                    break
                row = 1 << ahead.bit_length() - 1
                if matching & row:
                    marked |= row
                    rows &= row - 1
                else:
                    rows &= row + row - 1
    # No word matches more often than either text has it.
    matches = 0
    ours, theirs = summary.counts, reference.counts
    for word in ours.keys() & theirs.keys():
        if bits := marked & words.get(word, 0):
            count = bits.bit_count()
            matches += 1 if count == 1 else min(count, ours[word], theirs[word])
    return matches, len(summary.tokens), everything.bit_count()
