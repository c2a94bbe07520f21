"""Word files, as they read with all tracked changes accepted."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from excerpta.document import Document
from excerpta.readers.archive import Archive, resolve
from excerpta.readers.body import Paragraph, assemble, is_apparatus, is_layout_table, tidy
from excerpta.readers.transcript import timed_transcript

_NOT_BODY_STYLE = re.compile(
    r"caption|\btoc\b|^toc\d|table of|^index|bibliograph|(?:foot|end)note|^header$|^footer$|code\b"
    r"|preformatted|verbatim|macro|annotation|^author$|^date$"
)
_MONOSPACE = re.compile(r"Courier|Consolas|Menlo|Monaco|\bMono\b|Lucida Console")
# Deleted text, field codes, text boxes, pronunciation guides and formatting.
_NOT_TEXT = frozenset(("del", "moveFrom", "drawing", "pict", "AlternateContent", "rt", "pPr"))
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off")


def parse(data: bytes) -> Document:
    archive = Archive(data)
    main = _main_part(archive)
    root = archive.xml(main)
    styles_part = resolve(main, "styles.xml")
    styles = _Styles(archive.xml(styles_part) if styles_part in archive else Element("styles"))
    paragraphs = list(_paragraphs(root, styles, strict=True))
    if not any(not paragraph.level for paragraph in paragraphs):
        # Forms and leaflets keep all of their text in tables or text boxes.
        boxes = root.iter("txbxContent")
        found = (p for part in (root, *boxes) for p in _paragraphs(part, styles, strict=False))
        paragraphs = list(dict.fromkeys(found))
    transcript = timed_transcript("\n".join(paragraph.text for paragraph in paragraphs))
    return transcript or assemble([p._replace(text=tidy(p.text)) for p in paragraphs])


def _main_part(archive: Archive) -> str:
    for link in archive.xml("_rels/.rels") if "_rels/.rels" in archive else ():
        if link.get("Type", "").endswith("/officeDocument"):
            return resolve("", link.get("Target", ""))
    return "word/document.xml"


class _Styles:
    """Styles go by their names, which stay English when Word's language is not."""

    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId"): style for style in root.iter("style")}

    def level(self, paragraph: Element) -> int | None:
        """The heading level, 0 for prose, or None if the paragraph is not part of the body."""
        style_id, outline = _value(paragraph, "pPr/pStyle"), _value(paragraph, "pPr/outlineLvl")
        seen = set()
        while style_id and style_id not in seen:
            seen.add(style_id)
            style = self._styles.get(style_id, Element("style"))
            name = (_value(style, "name") or style_id).lower()
            if heading := re.fullmatch(r"heading ?(\d)|(?:sub)?title|toc heading", name):
                return int(heading[1] or 1) or 1
            if _NOT_BODY_STYLE.search(name):
                return None
            style_id, outline = _value(style, "basedOn"), outline or _value(style, "pPr/outlineLvl")
        # Level 9 stands for body text.
        return int(outline) + 1 if outline and re.fullmatch("[0-8]", outline) else 0


def _paragraphs(parent: Element, styles: _Styles, strict: bool) -> Iterator[Paragraph]:
    for element in parent:
        if element.tag == "p":
            level = styles.level(element)
            text = "".join(_text(element))
            if level is None or (strict and (_is_code(element) or is_apparatus(text))):
                continue
            for part in re.split(r"\n\s*\n", text):
                if tidy(part):
                    yield Paragraph(part.strip(), level)
        elif element.tag not in _NOT_TEXT and not (strict and _is_data_or_contents(element)):
            yield from _paragraphs(element, styles, strict)


def _is_data_or_contents(element: Element) -> bool:
    if element.tag == "tbl":
        return not is_layout_table(["".join(_text(cell)) for cell in element.iter("tc")])
    gallery = _value(element, "sdtPr/docPartObj/docPartGallery")
    return gallery in ("Table of Contents", "Bibliographies")


def _is_code(paragraph: Element) -> bool:
    fonts = [run.find("rPr/rFonts") for run in paragraph.iter("r")]
    return all(font is not None and _MONOSPACE.search(font.get("ascii", "")) for font in fonts)


def _text(parent: Element) -> Iterator[str]:
    for element in parent:
        if element.tag == "t":
            yield element.text or ""
        elif element.tag in _CHARACTERS:
            yield _CHARACTERS[element.tag]
        elif element.tag not in _NOT_TEXT and not _is_hidden(element):
            yield from _text(element)


def _is_hidden(run: Element) -> bool:
    vanish = run.find("rPr/vanish") if run.tag == "r" else None
    return vanish is not None and vanish.get("val") not in _OFF


def _value(parent: Element, path: str) -> str | None:
    element = parent.find(path)
    return None if element is None else element.get("val")
