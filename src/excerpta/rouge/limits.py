"""Cutting a text to a length limit, exactly where the Perl script cuts it."""

import re

from excerpta.text.length import UNSPACED

# Perl splits bytes, so it knows only ASCII's white space; and to it an indent is an empty word.
_PERL_WORD = re.compile(r"^(?=\s+\S)|\S+", re.ASCII)
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")


def first_words(lines: list[str], limit: int, language: str) -> list[str]:
    word = _PERL_WORD if language == "en" else _WORD
    kept: list[str] = []
    for line in lines:
        ends = [found.end() for found in word.finditer(line)]
        if len(ends) >= limit:
            return [*kept, line[: ends[limit - 1]]]
        kept.append(line)
        limit -= len(ends)
    return kept


def first_bytes(lines: list[str], limit: int, *, afresh: bool = False) -> list[str]:
    """In UTF-8, without line ends. With `afresh`, the count starts again on each line."""
    kept: list[str] = []
    for line in lines:
        data = line.encode("utf-8", "replace")
        if len(data) >= limit:
            return [*kept, data[:limit].decode("utf-8", "ignore")]
        kept.append(line)
        limit -= 0 if afresh else len(data)
    return kept
