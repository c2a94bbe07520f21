"""HTML as a tree without its apparatus, and that tree as paragraphs. For web pages and EPUB."""

import re
from typing import Any

import lxml.html
from lxml import etree

from excerpta.readers.body import Paragraph, is_layout_table, tidy
from excerpta.readers.limits import DEPTH

Node = Any

_NEVER_PROSE = frozenset(
    """script style template svg nav aside footer figcaption caption pre button select textarea
    iframe object audio video rt rp dialog annotation""".split()
)
_NOT_BODY_ROLE = re.compile(
    r"\b(?:navigation|complementary|contentinfo|dialog|toc|index|bibliography|(?:foot|end|rear)notes?"
    r"|noteref|pagebreak|copyright-page|colophon|titlepage|dedication|acknowledgments|imprint)\b"
)
_NOT_BODY_CLASS = re.compile(
    r"(?i)(?:^|[\s_-])(?:captions?|credits?|footnotes?|endnotes?|toc|references|reflist|hatnote"
    r"|editsection|pagenum|sr-only|screen-reader-text|pg-boilerplate|legalnotice|byline|cookies?"
    r"|newsletter|comments?)(?=$|[\s_-])"
)
_TOPIC_CLASS = re.compile(r"\b(?:tag|category)-\S+")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LETTERS = re.compile(r"[^\W\d_]+")
# lxml parses these characters, but refuses to move a text that has them.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_NOTE_MARK = re.compile(r"\s*(?:\[[\w ]{1,20}\]|[*†‡]+)\s*")
_INLINE = (
    *("abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "dfn", "em"),
    *("i", "ins", "kbd", "mark", "q", "ruby", "s", "samp", "small", "span", "strong", "sub", "sup"),
    *("time", "tt", "u", "var", "wbr", "nobr", "math", "mi", "mo", "mn", "mrow", "msub", "msup"),
)
# The last four are trafilatura's names.
_WITHIN_A_LINE = frozenset((*_INLINE, "a", "img", "br", "label", "lb", "hi", "ref", "graphic"))
_TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr", "td", "th")


def parse_html(text: str) -> Node:
    # In XHTML these may close themselves; an HTML parser would put the whole book inside.
    text = re.sub(r"<(title|script|style|a|span|div|iframe)\b([^<>]*)/>", r"<\1\2></\1>", text)
    # Old pages never close these, which would count as nesting.
    text = re.sub(r"(?i)</?font\b[^<>]*>", "", text)
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    root = etree.fromstring(text.encode("utf-8", "replace"), parser) if text.strip() else None
    if root is None:
        return lxml.html.Element("html")
    depth, deepest = 0, DEPTH.value
    for event, element in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > deepest:
            raise DEPTH.exceeded()
        part = "text" if event == "start" else "tail"
        if _NOT_XML.search(content := getattr(element, part) or ""):
            setattr(element, part, _NOT_XML.sub(" ", content))
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise RecursionError
    return root


def prune(root: Node) -> None:
    """Remove what cannot be body prose, and unwrap inline markup and layout tables."""
    etree.strip_elements(root, "script", "style", with_tail=False)
    total = len(root.text_content())
    for element in list(root.iterdescendants()):
        if _is_apparatus(element, total):
            element.drop_tree()
    for table in reversed(list(root.iter("table"))):
        if is_layout_table([cell.text_content() for cell in table.iter("td", "th")]):
            for part in list(table.iter(*_TABLE_PARTS)):
                is_paragraph = part.tag == "td" and all(c.tag in _WITHIN_A_LINE for c in part)
                part.tag = "p" if is_paragraph else "div"
        else:
            table.drop_tree()
    etree.strip_tags(root, *_INLINE)


def _is_apparatus(element: Node, total: int) -> bool:
    if element.tag in ("sup", "a"):
        mark = element.text_content()
        linked = element.tag == "sup" and element.find(".//a") is not None
        if _NOTE_MARK.fullmatch(mark) or (linked and len(mark) < 12):
            return True
        if mark.strip().isdecimal() and element.find("sup") is not None:
            return True
    if element.tag == "noscript":
        # A short one asks for JavaScript; a long one is the page for those without it.
        return len(tidy(element.text_content())) < 300
    if element.tag in _NEVER_PROSE and element.tag != "pre":
        # One that was never closed has swallowed the article.
        return element.find(".//article") is None or element.tag in ("aside", "nav")
    if _NOT_BODY_ROLE.search(f"{element.get('role', '')} {element.get('epub:type', '')}"):
        return True
    suspect = (
        element.tag in ("pre", "figure")
        or element.get("hidden") is not None
        or _HIDDEN.search(element.get("style", ""))
        or _NOT_BODY_CLASS.search(_labels(element))
    )
    # A wrapper of the whole page may have a class such as "has-comments".
    if not suspect or element.tag in ("body", "article", "main"):
        return False
    return element.find(".//h1") is None and len(element.text_content()) < 0.6 * total


def _labels(element: Node) -> str:
    """Its class and id, less those that name its subject: "tag-cookies", "credit-risk"."""
    classes, name = _TOPIC_CLASS.sub("", element.get("class", "")), element.get("id", "")
    if name and (element.tag in _HEADINGS or element.getparent().tag in _HEADINGS):
        return classes
    heading = next(element.iterchildren(*_HEADINGS), None) if name else None
    if heading is not None and len(words := _LETTERS.findall(name.lower())) > 1:
        name = "" if words == _LETTERS.findall(heading.text_content().lower()) else name
    return f"{classes} {name}"


def paragraphs_of(root: Node) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    pieces: list[str] = []
    levels, linked = [0], 0

    def flush() -> None:
        nonlocal linked
        whole = "".join(pieces)
        if levels[-1] or linked < 0.8 * len(tidy(whole)):
            for part in re.split(r"\f\s*\f", whole):
                if text := tidy(part):
                    paragraphs.append(Paragraph(text, levels[-1]))
        pieces.clear()
        linked = 0

    for event, element in etree.iterwalk(root, events=("start", "end")):
        block = element.tag not in _WITHIN_A_LINE
        if block:
            flush()
        if event == "end":
            if block:
                levels.pop()
            pieces.append(element.tail or "")
            continue
        if block:
            name = element.get("rend", "h2") if element.tag == "head" else element.tag
            levels.append(int(name[1]) if name in _HEADINGS else levels[-1])
        elif element.tag in ("br", "lb"):
            pieces.append("\f")
        elif element.tag == "a" and element.get("href"):
            linked += len(tidy(element.text_content()))
        pieces.append(element.text or "")
    return paragraphs
