"""Train and test the models of both papers, and write their figures into docs/papers.md.

    python benchmarks/study DATA

Stop it at any time: the same command goes on where it was. Needs the `train` and `bench` extras.
"""

import argparse
import warnings
from pathlib import Path

from plan import PARTS
from runner import carry_out

from excerpta import ExcerptaWarning

ROOT = Path(__file__).resolve().parents[2]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--work", type=Path, default=ROOT / "runs" / "study")
    parser.add_argument("--only", nargs="+", choices=PARTS, help="run these, and write no report")
    options = parser.parse_args()

    warnings.simplefilter("ignore", ExcerptaWarning)
    for part in options.only or PARTS:
        for run in PARTS[part]():
            carry_out(run, options.data, options.work)
    if not options.only:
        from report import write_report

        write_report(options.work, ROOT / "docs")


main()
