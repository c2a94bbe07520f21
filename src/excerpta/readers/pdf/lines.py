"""A page's lines of text, with their positions and type."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from excerpta.readers.limits import Allowance

# PDFium puts U+FFFE (or U+0002) for a hyphen at a line's end, and runs the two lines together.
_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?")
_REPAIRS = {
    **dict.fromkeys([*range(32), 0x200B, 0xFEFF, 0xFFFF, *range(0xD800, 0xE000)]),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFE00)},
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFE70, 0xFEFD)},
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)},
    0xFFFE: "-",
    0x02: "-",
}
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([aeiıouncAEIOU])")
_NOTE_MARK = re.compile(
    r"(?:^|(?<=[^\W\d]{3})|(?<=[.,;:!?”\"’)。]))[\d*∗†‡][\d,–]*(?<!,)(?=[.,;:)]?$)"
)
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|medi(?!um)|cmbx|sfbx|\bbd\b")
_MONOSPACE = re.compile(rb"(?i)courier|mono(?!type)|consol|menlo|cmtt|sftt|nimbusmon|typewriter")


@dataclass(slots=True)
class Line:
    """Positions are in points, with `y`, the baseline, growing down the page."""

    text: str
    page: int
    left: float
    right: float
    y: float
    size: float
    bold: bool = False
    monospace: bool = False
    # Whether its words stand apart like a table's cells.
    tabular: bool = False


class _Word(NamedTuple):
    text: str
    at: int
    left: float
    right: float
    top: float
    bottom: float


def lines_of(pdf: Any, index: int, allowance: Allowance) -> list[Line]:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text_page:
        count = text_page.count_chars()
        # Many pages can share one small stream, so the text counts as well.
        allowance.spend(4 * count)
        text = text_page.get_text_range() if count else ""
        if len(text) != count:
            codes = (pdfium.FPDFText_GetUnicode(text_page, at) for at in range(count))
            text = "".join(chr(code if code < 0x110000 else 0xFFFD) for code in codes)
        glyphs = _Glyphs(text_page.raw, text)
        words = _without_line_numbers(glyphs.words_within(page.get_bbox()))
        rows = _split_at_gutters(_rows(words))
        lines = [line for row in rows if (line := _line(row, glyphs, index + 1))]
    return _with_drop_caps(lines)


class _Glyphs:
    """A page's characters, turned so that most of the text is upright."""

    def __init__(self, handle: Any, text: str) -> None:
        self._handle = handle
        self._matches = list(_WORD.finditer(text))
        self._rect, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._name = ctypes.create_string_buffer(128)
        angles = Counter(self._angle(word.start()) for word in self._matches[::5])
        self._upright = angles.most_common(1)[0][0] if angles else 0
        self._cos = round(math.cos(math.radians(self._upright)))
        self._sin = round(math.sin(math.radians(self._upright)))

    def words_within(self, crop_box: tuple[float, float, float, float]) -> list[_Word]:
        """Printers' marks and proof numbers lie outside the box, where no reader sees them."""
        west, north, east, south = self._turn_box(*crop_box)
        words = []
        for match in self._matches:
            left, top, right, bottom = self._box(match.start())
            last_left, _, last_right, _ = self._box(match.end() - 1)
            edges = min(left, last_left), max(right, last_right)
            if edges[1] >= west and edges[0] <= east and bottom >= north and top <= south:
                words.append(_Word(match[0], match.start(), *edges, top, bottom))
        return words

    def is_upright(self, at: int) -> bool:
        return self._angle(at) == self._upright

    def size(self, at: int) -> float:
        matrix = self._transform(at)
        height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (
            math.hypot(matrix.a, matrix.b) or 1
        )
        return float(abs(pdfium.FPDFText_GetFontSize(self._handle, at)) * height)

    def baseline(self, at: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self._handle, at, self._x, self._y)
        return self._turn(self._x.value, self._y.value)[1]

    def font(self, at: int) -> bytes:
        self._name.value = b""
        pdfium.FPDFText_GetFontInfo(self._handle, at, self._name, len(self._name), None)
        return self._name.value

    def _transform(self, at: int) -> Any:
        pdfium.FPDFText_GetMatrix(self._handle, at, self._matrix)
        return self._matrix

    def _angle(self, at: int) -> int:
        matrix = self._transform(at)
        return round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360

    def _turn(self, x: float, y: float) -> tuple[float, float]:
        return x * self._cos + y * self._sin, x * self._sin - y * self._cos

    def _box(self, at: int) -> tuple[float, float, float, float]:
        rect = self._rect
        pdfium.FPDFText_GetLooseCharBox(self._handle, at, rect)
        return self._turn_box(rect.left, rect.bottom, rect.right, rect.top)

    def _turn_box(
        self, left: float, bottom: float, right: float, top: float
    ) -> tuple[float, float, float, float]:
        if not self._upright:
            return left, -top, right, -bottom
        (x0, y0), (x1, y1) = self._turn(left, top), self._turn(right, bottom)
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)


def _without_line_numbers(words: list[_Word]) -> list[_Word]:
    """Manuscripts, bills and pleadings count their lines in a margin."""
    numbers = [word for word in words if word.text.isdecimal() and len(word.text) < 6]
    spelled = [word for word in words if not word.text.isdecimal()]
    if len(numbers) < 4 or not spelled:
        return words
    # A running head may reach into the margin.
    strays = len(spelled) // 50
    left = sorted(word.left for word in spelled)[strays]
    right = sorted(word.right for word in spelled)[-1 - strays]
    gone: set[int] = set()
    for margin in ([w for w in numbers if w.right < left], [w for w in numbers if w.left > right]):
        margin.sort(key=lambda word: word.top)
        steps = [int(below.text) - int(above.text) for above, below in pairwise(margin)]
        if max(steps.count(1), steps.count(5)) >= max(3, 0.7 * len(steps)):
            gone.update(word.at for word in margin)
    return [word for word in words if word.at not in gone]


def _rows(words: list[_Word]) -> list[list[_Word]]:
    """Runs of words at one height. PDFium's own line breaks also fall at superscripts."""
    rows: list[list[_Word]] = []
    anchor = None
    for word in words:
        if anchor and _level_with(anchor, word) and not _is_drop_cap(rows[-1], word):
            rows[-1].append(word)
            if len(word.text) > 3 or len(word.text) > len(anchor.text):
                anchor = word
        else:
            rows.append([word])
            anchor = word
    return rows


def _level_with(one: _Word, other: _Word) -> bool:
    overlap = min(one.bottom, other.bottom) - max(one.top, other.top)
    return overlap >= 0.45 * min(one.bottom - one.top, other.bottom - other.top)


def _is_drop_cap(row: list[_Word], after: _Word) -> bool:
    return len(row) == 1 and row[0].bottom - row[0].top > 1.8 * (after.bottom - after.top)


def _gap(one: _Word, other: _Word) -> float:
    """The space between two words, in heights of a line."""
    space = max(other.left - one.right, one.left - other.right)
    return space / max(1, one.bottom - one.top, other.bottom - other.top)


def _split_at_gutters(rows: list[list[_Word]]) -> list[list[_Word]]:
    """Some programs write across the columns, one row of the page at a time."""

    def cuts(row: list[_Word]) -> list[int]:
        inner = range(3, len(row) - 2)
        return [i for i in inner if _gap(row[i - 1], row[i]) > 0.8 < _contrast(row, i) - 1]

    edges = Counter(round(row[i].left) for row in rows for i in cuts(row))
    gutters = [edge for edge, count in edges.items() if count >= 3]
    if not gutters:
        return rows
    pieces = []
    for row in rows:
        start = 0
        for index, (before, word) in enumerate(pairwise(row), 1):
            crosses = any(before.right < edge - 1 <= word.left for edge in gutters)
            if crosses and _gap(before, word) > 0.7:
                pieces.append(row[start:index])
                start = index
        pieces.append(row[start:])
    return pieces


def _contrast(row: list[_Word], index: int) -> float:
    """How many times wider a gap is than the two on either side. Justified spaces are equal."""
    around = (_gap(row[i - 1], row[i]) for i in (index - 2, index - 1, index + 1, index + 2))
    return _gap(row[index - 1], row[index]) / max(0.1, *around)


def _line(row: list[_Word], glyphs: _Glyphs, page: int) -> Line | None:
    # The longest words stand for the line: marks and symbols are often set in other type.
    samples = sorted(row, key=lambda word: -len(word.text))[:3]
    sizes = sorted((glyphs.size(at := word.at + len(word.text) // 3), at) for word in samples)
    size, typical = sizes[len(sizes) // 2]
    if not 1 <= size < 1000 or not glyphs.is_upright(typical):
        return None
    y = glyphs.baseline(typical)
    text, before = "", None
    for word in row:
        spelled = word.text
        mark = _NOTE_MARK.search(spelled) if before or spelled[0].isalpha() else None
        if mark and glyphs.baseline(word.at + mark.start()) < y - 0.2 * size:
            spelled = spelled[: mark.start()] + spelled[mark.end() :]
        attached = not before or (spelled[:1] in ".,;:)" and _gap(before, word) < 0.12)
        text += spelled if attached or not spelled else f" {spelled}"
        before = word
    text = _LOOSE_ACCENT.sub(_with_accent, text.translate(_REPAIRS))
    text = " ".join(unicodedata.normalize("NFC", text).split())
    left, right = min(word.left for word in row), max(word.right for word in row)
    if not text or not math.isfinite(left + right + y):
        return None
    fonts = [glyphs.font(word.at) for word in (row[0], samples[0], row[len(row) // 2], row[-1])]
    bold, monospace = all(map(_BOLD.search, fonts)), all(map(_MONOSPACE.search, fonts))
    return Line(text, page, left, right, y, round(size, 1), bold, monospace, _is_tabular(row))


def _with_accent(loose: re.Match[str]) -> str:
    return loose[2].replace("ı", "i") + _ACCENTS[loose[1]]


def _is_tabular(row: list[_Word]) -> bool:
    numbered = len(row[0].text) < 3 or (len(row[0].text) < 9 and row[0].text[-1] in ".)]0123456789")
    gaps = [_gap(*pair) for pair in pairwise(row[1:] if numbered else row)]
    widest = max(gaps, default=0)
    return widest > 3.5 or (widest > 1.3 and widest > 3.5 * min(gaps))


def _with_drop_caps(lines: list[Line]) -> list[Line]:
    for cap in [line for line in lines if len(line.text) <= 2 and line.text.isupper()][:20]:
        beside = [
            line
            for line in lines
            if 1.8 * line.size < cap.size
            and -line.size < line.left - cap.right < 1.5 * line.size
            and cap.y - cap.size < line.y < cap.y + line.size / 2
        ]
        if beside:
            first = min(beside, key=lambda line: line.y)
            first.text, cap.text = cap.text + first.text, ""
            for line in beside:
                line.left = cap.left
    return [line for line in lines if line.text]
