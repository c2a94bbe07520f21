"""The metric: its settings, and a summary's scores."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, partial
from typing import Any, Literal, NamedTuple, Self

from excerpta.document import Summary
from excerpta.errors import InputError, OptionError
from excerpta.rouge import overlap
from excerpta.rouge.limits import first_bytes, first_words
from excerpta.rouge.overlap import Overlap, Text
from excerpta.rouge.tokens import scoring_language, tokenize_lines
from excerpta.text.language import check_language

# Goes up whenever a change to this package changes any score.
_VERSION = 1
_DUC_METRICS = ("rouge1", "rouge2", "rougeSU4")
_PROTOCOLS: dict[str, dict[str, Any]] = {
    "f1": {},
    "duc100": {"metrics": _DUC_METRICS, "word_limit": 100, "measure": "recall"},
    "duc250": {"metrics": _DUC_METRICS, "word_limit": 250, "measure": "recall"},
}


class Score(NamedTuple):
    """Each from 0 to 1."""

    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Rouge:
    """ROUGE with fixed settings. Texts have one sentence a line.

    `metrics` are among `rouge1`, `rouge2`, … (any n), `rougeL` (summary level, as in the Perl
    script; also called `rougeLsum`), `rougeLsent` (each text as one sentence) and `rougeSU4`.
    `measure` is the part of a score that `evaluate` reports.
    """

    metrics: Sequence[str] = ("rouge1", "rouge2", "rougeL")
    _: KW_ONLY
    stem: bool = True
    references: Literal["average", "best"] = "average"
    word_limit: int | None = None
    byte_limit: int | None = None
    language: str | None = None
    measure: Literal["f1", "recall", "precision"] = "f1"

    def __post_init__(self) -> None:
        names = [self.metrics] if isinstance(self.metrics, str) else self.metrics
        object.__setattr__(self, "metrics", tuple(dict.fromkeys(names)))
        if not self.metrics:
            raise OptionError("name at least one metric")
        for name in self.metrics:
            _counter_for(name)
        if self.references not in ("average", "best"):
            raise OptionError(f"references must be average or best, not {self.references!r}")
        if self.measure not in Score._fields:
            raise OptionError(f"measure must be f1, recall or precision, not {self.measure!r}")
        if self.word_limit is not None and self.byte_limit is not None:
            raise OptionError("give a word limit or a byte limit, not both")
        for limit in (self.word_limit, self.byte_limit):
            if limit is not None and (type(limit) is not int or limit < 1):
                raise OptionError(f"a limit must be a whole number above 0, not {limit!r}")
        if self.language is not None:
            object.__setattr__(self, "language", check_language(self.language))

    @classmethod
    def from_protocol(cls, protocol: str, **changes: Any) -> Self:
        """The settings of `f1`, `duc100` or `duc250`, with any `changes`."""
        if protocol not in _PROTOCOLS:
            raise OptionError(f"unknown protocol {protocol!r}: choose {', '.join(_PROTOCOLS)}")
        settings = dict(_PROTOCOLS[protocol])
        if changes.get("byte_limit") is not None:
            settings.pop("word_limit", None)
        return cls(**settings | changes)

    @property
    def signature(self) -> str:
        """Scores are comparable when their signatures are the same."""
        limit = f"{self.word_limit}w" if self.word_limit else f"{self.byte_limit}b"
        settings = {
            "metrics": ",".join(name.removeprefix("rouge") for name in self.metrics),
            "measure": self.measure,
            "stem": "yes" if self.stem else "no",
            "refs": self.references,
            "limit": limit if self.word_limit or self.byte_limit else "none",
            "lang": self.language or "auto",
            "version": _VERSION,
        }
        return "|".join(["excerpta-rouge", *(f"{key}:{value}" for key, value in settings.items())])

    def score(
        self,
        summary: str | Summary,
        references: str | Sequence[str],
        *,
        language: str | None = None,
    ) -> dict[str, Score]:
        """Each metric's score. Without a language, that of the references is detected."""
        if isinstance(summary, Summary):
            summary = str(summary)
        texts = [references] if isinstance(references, str) else list(references)
        if not texts:
            raise InputError("a summary needs at least one reference to be scored")
        for text in (summary, *texts):
            if not isinstance(text, str):
                raise InputError(f"ROUGE scores a str, not {type(text).__name__}")
        language = check_language(language) if language else self.language
        language = language or scoring_language(" ".join(texts))
        ours = self._read(summary, language)
        theirs = [self._read(text, language) for text in texts]
        scores = {}
        for name in self.metrics:
            count = _counter_for(name)
            if len(theirs) == 1:
                matches, our_size, their_size = count(ours, theirs[0])
            else:
                matches, our_size, their_size = self._pool([count(ours, text) for text in theirs])
            scores[name] = (
                Score(
                    matches / our_size, matches / their_size, 2 * matches / (our_size + their_size)
                )
                if matches
                else Score(0.0, 0.0, 0.0)
            )
        return scores

    def _pool(self, overlaps: list[Overlap]) -> Overlap:
        """As in Perl, "average" adds up the counts, and "best" goes by recall."""
        if self.references == "best":
            return max(overlaps, key=lambda counts: counts[0] and counts[0] / counts[2])
        matches, our_size, their_size = map(sum, zip(*overlaps, strict=True))
        return matches, our_size, their_size

    def _read(self, text: str, language: str) -> Text:
        kept = text
        if self.word_limit:
            kept = "\n".join(first_words(text.strip().split("\n"), self.word_limit, language))
        elif self.byte_limit:
            kept = "\n".join(first_bytes(text.strip().split("\n"), self.byte_limit))
        sentences = tokenize_lines(kept, self.stem, language)
        tokens: list[str] = []
        for sentence in sentences:
            tokens += sentence
        if self.byte_limit:
            # A slip in the Perl script that published ROUGE-L figures carry.
            lines = first_bytes(text.strip().split("\n"), self.byte_limit, afresh=True)
            sentences = tokenize_lines("\n".join(lines), self.stem, language)
        return Text(tokens, Counter(tokens), sentences)


@cache
def _counter_for(metric: str) -> Callable[[Text, Text], Overlap]:
    named = {
        "rouge1": overlap.word_overlap,
        "rougeL": overlap.union_overlap,
        "rougeLsum": overlap.union_overlap,
        "rougeLsent": overlap.sequence_overlap,
    }
    if metric in named:
        return named[metric]
    if size := re.fullmatch(r"rouge([1-9][0-9]{0,3})", str(metric)):
        return partial(overlap.ngram_overlap, int(size[1]))
    if gap := re.fullmatch(r"rougeSU([0-9]{1,4})", str(metric)):
        return partial(overlap.skip_overlap, int(gap[1]))
    raise OptionError(
        f"unknown metric {metric!r}: choose rouge1, rouge2 (any n), rougeL, rougeLsent or rougeSU4"
    )
