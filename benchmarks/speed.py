"""Measure speed and memory beside the peers, and print the figures as Markdown.

    python benchmarks/speed.py DATA BOOK [--only SECTION...] [--quick]

DATA holds cnndm/test.jsonl.gz and cnn/train-0.jsonl.gz. BOOK is any long file that excerpta reads.
Every figure comes from a fresh process with one BLAS thread. Needs the `bench` and `train` extras,
Linux or macOS, and two idle cores.
"""

import argparse
import os
import platform
import re
import tempfile
import time
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import speed_corpus
import speed_growth
from speed_bench import FULL, QUICK, Bench

SECTIONS = {
    "peers": speed_corpus.peers,
    "workers": speed_corpus.workers,
    "million": speed_corpus.million,
    "stages": speed_corpus.stages,
    "article": speed_growth.article,
    "book": speed_growth.book,
    "documents": speed_growth.documents,
    "rows": speed_growth.rows,
    "training": speed_growth.training,
}
PLOT = Path(__file__).resolve().parents[1] / "docs" / "images" / "quality-speed.png"


def machine() -> str:
    info = Path("/proc/cpuinfo")
    named = info.exists() and re.search(r"model name\s*: (.+)", info.read_text())
    packages = ("excerpta", "numpy", "sumy", "summa", "lede")
    return (
        f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, {platform.system()},"
        f" load {os.getloadavg()[0]:.1f} at the start. Python {platform.python_version()}, "
        + ", ".join(f"{name} {version(name)}" for name in packages)
        + ". One BLAS thread a process. Memory is the peak resident size."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("book", type=Path, help="a long text, PDF or EPUB")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--quick", action="store_true", help="tiny inputs, to try the benchmark")
    parser.add_argument("--model", default="default", help="a model's name or folder")
    parser.add_argument("--articles", type=int, help="how many the peers get; 0 for all")
    parser.add_argument("--price", type=float, default=0.05, help="dollars a core-hour")
    parser.add_argument(
        "--plot", type=Path, help="default: docs/images/quality-speed.png; with --quick, no plot"
    )
    args = parser.parse_args()

    sizes = QUICK if args.quick else FULL
    if args.articles is not None:
        sizes = replace(sizes, peer_articles=args.articles or None)
    plot = args.plot or (None if args.quick else PLOT)
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.data, args.book, args.model, sizes, args.price, plot, Path(scratch))
        for path in (bench.test_set, bench.training_set, bench.book):
            if not path.is_file():
                parser.error(f"{path}: no such file")
        try:
            print(machine())
        except PackageNotFoundError as error:
            parser.error(f"{error.name} is missing: pip install '.[bench,train]'")
        if args.quick:
            print("\n**A quick run: the inputs are too small for these figures to mean anything.**")
        for name in args.only:
            print("", *SECTIONS[name](bench), sep="\n", flush=True)
    print(f"\nThe benchmark took {time.perf_counter() - start:.0f} s.")


if __name__ == "__main__":
    main()
