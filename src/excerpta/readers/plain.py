"""Plain text. It is passed on as it is, unless it has time stamps or an apparatus."""

import re

from excerpta.document import Document

_APPARATUS_WORDS = ("references", "bibliography", "works cited", "contents", "index", "notes")
_TIME_STAMP = r"(?m)^[^\d\n]{0,40}(?:\d ?[\[(]?)?\d:\d\d\b"


def parse(text: str) -> Document:
    if text.count(":", 0, 4000) >= 3 and len(re.findall(_TIME_STAMP, text[:4000])) >= 3:
        from excerpta.readers.transcript import timed_transcript

        if transcript := timed_transcript(text):
            return transcript
    if "PROJECT GUTENBERG" in text or any(map(_may_head_apparatus, text.splitlines())):
        return _body_only(text)
    return Document(text)


def _may_head_apparatus(line: str) -> bool:
    return len(line) < 60 and line.lower().rstrip(" :").endswith(_APPARATUS_WORDS)


def _body_only(text: str) -> Document:
    from excerpta.readers.body import LOWEST_HEADING, in_place, names_apparatus
    from excerpta.text.paragraphs import paragraph_spans

    marks = list(re.finditer(r"\*\*\* ?(?:START|END) OF TH\w+ PROJECT GUTENBERG[^\r\n]*", text))
    first, last = (marks[0].end(), marks[-1].start()) if len(marks) > 1 else (0, len(text))
    spans = [
        (start, end, LOWEST_HEADING if end - start < 60 and names_apparatus(text[start:end]) else 0)
        for start, end in paragraph_spans(text)
        if first <= start < last and not re.fullmatch(r"[-=_*~ ]+", text[start:end])
    ]
    if not marks and not any(level for *_, level in spans):
        return Document(text)
    return in_place(text, spans)
