"""What the network does not see, as shifts of its log odds: headings, decisions and the query."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from excerpta.selection.concepts import Doubles
from excerpta.selection.query import relevance
from excerpta.selection.settings import Request, Scores
from excerpta.text.batch import TextBatch
from excerpta.text.openers import dangles
from excerpta.text.outline import Outline
from excerpta.text.tokens import scan, stem_keys

_NUMBERING = r"\W*(?:(?:[\divx]+[.)]?)+\s+)?"
_SUMMARIZING = re.compile(
    _NUMBERING + r"(?:abstract|(?:executive )?summary|overview|conclusions?|concluding|preface|"
    r"key (?:findings|points)|tl;?dr|zusammenfassung|fazit|résumé|resumen|摘要|结论)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    _NUMBERING + r"(?:acknowledg|references\W*$|bibliography|appendix|related work|see also|"
    r"about the author|further reading|external links|funding\W*$|exercises|index\W*$)",
    re.IGNORECASE,
)
_DECISION = re.compile(
    r"\b(?:we(?: ?['’]ve| have)?|it(?: ?['’]s| is| was| has been)|that ?['’]s|so) "
    r"(?:all |now |just )?(?:decided|agreed|resolved|settled|voted|concluded)\b"
    r"|\b(?:the|our|final) decision (?:is|was)\b|\bmotion (?:is )?(?:carrie|passe)"
    r"|\b(?:let ?['’]s|we ?['’]ll|we will) go (?:with|for|ahead)\b|\baction items?\b"
    r"|我们决定|(?:wir haben|haben wir) (?:beschlossen|entschieden)|avons décidé",
    re.IGNORECASE,
)
_DECISION_SHIFT, _DECISION_BONUS = 1.0, 2.0
_SUMMARIZING_SECTION, _ASIDE_SECTION, _SECTION_OPENING = 0.7, -2.0, 0.3
_TITLE_WORD, _HEADING_WORD = 0.6, 0.2
_AROUND, _OWN, _ANSWER_BONUS = 1.8, 1.5, 55.0


class Emphasis(NamedTuple):
    sentences: Doubles  # log odds to add to each sentence, and to its words
    words: Doubles | None  # log odds to add to each word
    bonus: Doubles  # expected words to credit a sentence with
    asked: list[bool]  # for each set, whether a query applies


def emphasis(batch: TextBatch, scores: Scores, requests: Sequence[Request]) -> Emphasis:
    shifts, bonus = np.zeros((2, len(batch.sentences)))
    words = None
    outlines = [outline for request in requests for outline in request.outlines]
    for number, outline in enumerate(outlines):
        first, last = batch.document_bounds[number : number + 2]
        if any(place.speaker or place.time for place in outline.document._places):
            decisions = first + np.flatnonzero([_decides(text) for text in outline.sentences])
            shifts[decisions], bonus[decisions] = _DECISION_SHIFT, _DECISION_BONUS
        if outline.headings:
            _weigh_sections(outline, shifts[first:last])
            if scores.coverage is not None and scores.rarity is not None:
                words = np.zeros(len(batch.keys)) if words is None else words
                span = slice(batch.sentence_bounds[first], batch.sentence_bounds[last])
                words[span] = _heading_words(outline, batch, span) * (scores.rarity[span] > 0.1)

    asked = [False] * len(requests)
    for number, request in enumerate(requests):
        if request.query and (found := relevance(batch, number, request.query)) is not None:
            asked[number] = True
            span = slice(*batch.set_sentence_bounds[number : number + 2])
            # The longer the text, the more it takes to draw the odds to one part of it.
            around = _AROUND * np.log(len(found.around))
            shift = around * found.around + _OWN * found.own
            # The query moves the odds between sentences; their total stays.
            weights = scores.sentences[span].astype(np.float64) + 1e-6
            shifts[span] += shift - np.log(np.average(np.exp(shift), weights=weights))
            bonus[span] = _answer_bonus(batch, span, found.own)
    return Emphasis(shifts, words, bonus, asked)


def _answer_bonus(batch: TextBatch, span: slice, matches: Doubles) -> Doubles:
    """In a short passage the matching sentence is the answer; in a long text, what is near it."""
    lengths = np.diff(batch.document_bounds)[batch.document_of_sentence[span]]
    bonus: Doubles = _ANSWER_BONUS * matches**2 / np.sqrt(lengths)
    # An answer that opens on "He" can be picked only after a sentence that says who.
    for index in np.flatnonzero((matches > 0.7) & (batch.sentence_indexes[span] > 0))[::-1]:
        language = batch.passages[batch.document_of_sentence[span][index]].language
        if dangles(batch.sentences[span.start + index], language):
            bonus[index - 1] = max(bonus[index - 1], 0.8 * bonus[index])
    return bonus


def _decides(sentence: str) -> bool:
    return _DECISION.search(sentence) is not None and "?" not in sentence


def _weigh_sections(outline: Outline, shifts: Doubles) -> None:
    ends = [*(index for index, _ in outline.headings[1:]), len(shifts)]
    for (start, span), end in zip(outline.headings, ends, strict=True):
        heading = outline.document.text[slice(*span)][:80]
        if _SUMMARIZING.match(heading):
            shifts[start:end] = _SUMMARIZING_SECTION
        elif _ASIDE.match(heading):
            shifts[start:end] = _ASIDE_SECTION
        # In a short text, a line that looks like a heading is as often a caption or a link.
        if 0 < start < end and len(shifts) > 100:
            shifts[start] += _SECTION_OPENING


def _heading_words(outline: Outline, batch: TextBatch, span: slice) -> Doubles:
    def among(headings: Sequence[tuple[int, tuple[int, int]]]) -> np.ndarray:
        words = scan([outline.document.text[start:end] for _, (start, end) in headings]).words
        return np.isin(
            batch.keys[span], stem_keys(batch.vocabulary.encode(words, outline.language))
        )

    shifts: Doubles = _HEADING_WORD * among(outline.headings)
    if outline.headings[0][0] == 0:
        shifts[among(outline.headings[:1])] = _TITLE_WORD
    return shifts
