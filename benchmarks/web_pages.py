"""How much of what is read from web pages is their true body text.

    python benchmarks/web_pages.py FOLDER

FOLDER holds NAME.html beside NAME.body.txt, the page's true body.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from excerpta import read, split, summarize


def letters(text: str) -> str:
    """The true bodies differ from the pages in spacing and quote marks."""
    return re.sub(r"\W", "", text.lower())


def matches(page: Path, sentences: int) -> dict[str, list[bool]]:
    truth = page.with_suffix(".body.txt").read_text(encoding="utf-8")
    document = read(page)
    true_body, found_body = letters(truth), letters(document.text)
    picks = summarize(document, sentences=sentences).sentences
    return {
        "picks in the true body": [letters(s.text) in true_body for s in picks],
        "sentences read in the true body": [letters(s.text) in true_body for s in split(document)],
        "true sentences read": [letters(s.text) in found_body for s in split(truth)],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-n", "--sentences", type=int, default=3)
    options = parser.parse_args()
    pages = sorted(options.folder.glob("*.html"))
    if not pages:
        parser.error(f"no .html file in {options.folder}")
    hits: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for page in pages:
        for measure, results in matches(page, options.sentences).items():
            hits[measure] += sum(results)
            totals[measure] += len(results)
    print(f"{len(pages)} pages")
    for measure, total in totals.items():
        print(f"{measure}: {hits[measure]} of {total} ({hits[measure] / max(1, total):.1%})")


if __name__ == "__main__":
    main()
