"""What the sections of speed.py share: inputs, measured processes and tables."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from excerpta import Example, read_corpus
from excerpta.batch.job import ONE_THREAD

HERE = Path(__file__).resolve().parent
EXCERPTA = ("-m", "excerpta")
Command = Sequence[object]

# Linux starts a child's peak memory at its parent's, so the parent has to be a small process.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - start, usage.ru_maxrss, file=report)
sys.exit(os.waitstatus_to_exitcode(status))
"""
_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Sizes:
    """None is all there is. `documents`, `rows` and `training_rows` are also run tenfold."""

    articles: int | None
    peer_articles: int | None
    profiled_articles: int
    book_characters: int | None
    documents: int
    rows: int
    training_rows: int
    rounds: int


FULL = Sizes(None, 2000, 2000, None, 100, 10_000, 300, rounds=3)
QUICK = Sizes(128, 30, 60, 30_000, 10, 100, 8, rounds=1)


class Run(NamedTuple):
    seconds: float
    megabytes: float
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Bench:
    data: Path
    book: Path
    model: str
    sizes: Sizes
    price: float
    plot: Path | None
    scratch: Path

    @property
    def test_set(self) -> Path:
        return self.data / "cnndm" / "test.jsonl.gz"

    @property
    def training_set(self) -> Path:
        return self.data / "cnn" / "train-0.jsonl.gz"

    @cached_property
    def articles(self) -> list[Example]:
        return list(islice(read_corpus(self.test_set), self.sizes.articles))

    def sample(self, count: int | None) -> list[Example]:
        """Evenly spaced, as the test set has one publisher first and then the other."""
        total = len(self.articles)
        count = min(count or total, total)
        return [self.articles[number * total // count] for number in range(count)]

    def write_corpus(self, name: str, examples: Iterable[Example]) -> Path:
        path = self.scratch / f"{name}.jsonl"
        with path.open("w", encoding="utf-8") as file:
            for row in examples:
                fields = {"id": row.id, "documents": row.documents, "references": row.references}
                print(json.dumps(fields), file=file)
        return path

    def batch(self, corpus: Path, output: Path, *flags: object, model: str = "") -> Command:
        settings = ("-n", 3, "--model", model or self.model, "--overwrite", *flags)
        return (*EXCERPTA, "batch", corpus, "-o", output, *settings)

    def run(self, command: Command) -> Run:
        """Run Python with these arguments, from the start of the process to its end."""
        # A tuned allocator would change both time and memory from what a user gets.
        env = {name: value for name, value in os.environ.items() if not name.startswith("MALLOC_")}
        # An installed package has its bytecode, and is not compiled at every start.
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        env |= {**ONE_THREAD, "EXCERPTA_CACHE": str(self.scratch / "cache")}
        report = self.scratch / "usage"
        launch = [sys.executable, "-IS", "-c", _LAUNCHER, report, sys.executable, *command]
        done = subprocess.run(list(map(str, launch)), capture_output=True, text=True, env=env)
        if done.returncode:
            sys.exit(f"python {' '.join(map(str, command))} failed:\n{done.stderr}")
        seconds, peak = map(float, report.read_text().split())
        return Run(seconds, peak * _BYTES_PER_RSS_UNIT / 1e6, done.stdout, done.stderr)

    def take_turns(self, commands: Sequence[Command], rounds: int = 0) -> list[list[Run]]:
        """Each command's runs. They alternate, so that a slow spell falls on all of them."""
        turns = [[self.run(c) for c in commands] for _ in range(rounds or self.sizes.rounds)]
        return [list(runs) for runs in zip(*turns, strict=True)]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return "\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def target(what: str, value: float, unit: str, *, least: float = 0, most: float = 0) -> str:
    met = value >= least if least else value <= most
    bound = f"at least {least:g}" if least else f"at most {most:g}"
    figure = f"{value:,.0f}" if unit == "MB" else f"{value:,.2f}"
    return f"- {what}: **{figure} {unit}** (target: {bound}; {'met' if met else 'MISSED'})"
