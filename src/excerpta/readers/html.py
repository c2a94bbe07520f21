"""Web pages. trafilatura finds the article among the page's other parts."""

import re
import sys
import warnings
from collections import Counter
from copy import deepcopy

from excerpta.document import Document
from excerpta.readers.body import Paragraph, assemble, tidy
from excerpta.readers.limits import Allowance
from excerpta.readers.markup import Node, paragraphs_of, parse_html, prune


def parse(text: str) -> Document:
    Allowance().spend_on_tags(text.count("<") - text.count("</"))
    root = parse_html(text)
    title = _title(root)
    prune(root)
    body = root.find("body")
    if body is None:
        return assemble([])
    # A page of nothing but text elements has no furniture to tell apart.
    furnished = body.find(".//div") is not None or body.find(".//a[@href]") is not None
    paragraphs = (furnished and _article(root)) or paragraphs_of(body)
    if title and paragraphs and not any(paragraph.level == 1 for paragraph in paragraphs[:3]):
        paragraphs = [Paragraph(title, 1), *(p for p in paragraphs if p.text != title)]
    return assemble(paragraphs)


def _title(root: Node) -> str:
    headlines = [tidy(heading.text_content()) for heading in root.iter("h1")]
    declared = tidy(
        root.xpath("string(//meta[@property='og:title']/@content)")
        or root.xpath("string(//head/title)")
    )
    if matching := [line for line in headlines if line and line in declared]:
        return max(matching, key=len)
    without_site_name = max(re.split(r" [|–—·-] ", declared), key=len)
    return without_site_name or next(iter(headlines), "")


def _article(root: Node) -> list[Paragraph]:
    if "trafilatura" not in sys.modules:
        # It tries an import for its downloads, which warns. Nothing is downloaded here.
        warnings.filterwarnings("ignore", module=r"urllib3\.contrib\.socks")
    from trafilatura import bare_extraction
    from trafilatura.settings import Extractor

    options = Extractor(output_format="python", fast=True, comments=False, tables=False)
    page = deepcopy(root)
    if (holder := _holder_of_the_prose(page)) is not None:
        # Left to guess, or given little text, trafilatura would drop the headings and lists.
        article = holder.makeelement("article")
        article.text, holder.text = holder.text, None
        article.extend(list(holder))
        holder.append(article)
        options.min_extracted_size = 1
    found = bare_extraction(page, options=options)
    body = getattr(found, "body", None)
    paragraphs = [] if body is None else list(dict.fromkeys(paragraphs_of(body)))
    return paragraphs if any(not paragraph.level for paragraph in paragraphs) else []


def _holder_of_the_prose(root: Node) -> Node | None:
    """On a page that marks no article, the element that holds nearly all of the paragraphs."""
    if root.find(".//article") is not None:
        return None
    held: Counter[Node] = Counter()
    for paragraph in root.iter("p"):
        held[paragraph.getparent()] += len(paragraph.text_content())
    whole = len(tidy(root.find("body").text_content()))
    return next(
        (node for node, size in held.items() if size > 0.8 * held.total() > whole / 3), None
    )
