"""Snowball stems."""

from collections.abc import Callable

import Stemmer


def stemmer_for(language: str) -> Callable[[str], str]:
    """A function from a lower-case word to its stem; without a stemmer, to the word itself.

    The function keeps state, so it must not be shared between threads.
    """
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(language, 0).stemWord
    except KeyError:
        return str
    return stem
