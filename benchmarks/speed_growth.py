"""The sections of speed.py on the size of the input: from one article to a book and beyond."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from statistics import median
from typing import NamedTuple

from speed_bench import EXCERPTA, HERE, Bench, Run, table, target
from speed_subjects import NOT_FOR_SUMY

from excerpta import Example, read, read_corpus

_SHORT_ROW = 200
_ONE_BY_SUMY = f"""
import sys
sys.path.append(sys.argv[1])
sys.modules.update(dict.fromkeys({NOT_FOR_SUMY}))
from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words
from sumy_tokenizer import Tokenizer

method = LexRankSummarizer(Stemmer("english"))
method.stop_words = get_stop_words("english")
print(*method(PlaintextParser.from_file(sys.argv[2], Tokenizer("en", "english")).document, 3))
"""


class Call(NamedTuple):
    seconds: float
    process_seconds: float
    megabytes: float
    added_megabytes: float


def article(bench: Bench) -> Iterator[str]:
    texts = sorted((example.documents[0] for example in bench.articles), key=len)
    text, path = texts[len(texts) // 2], bench.scratch / "article.txt"
    path.write_text(text, encoding="utf-8")
    commands = {
        "excerpta": (*EXCERPTA, path, "-n", 3, "--model", bench.model),
        "sumy LexRank": ("-c", _ONE_BY_SUMY, HERE, path),
        "excerpta --help": (*EXCERPTA, "--help"),
    }
    turns = bench.take_turns(list(commands.values()), 2 * bench.sizes.rounds + 1)
    seconds = [median(run.seconds for run in runs) for runs in turns]
    megabytes = [max(run.megabytes for run in runs) for runs in turns]
    yield "## One article\n"
    yield f"{len(text.split())} words to 3 sentences: whole process, median of {len(turns[0])}."
    yield table(
        ["Command", "Seconds", "Memory, MB"],
        [[n, f"{s:.3f}", f"{m:.0f}"] for n, s, m in zip(commands, seconds, megabytes, strict=True)],
    )
    yield target("Time against sumy", seconds[0] / seconds[1], "×", most=0.5)
    yield target("Memory", megabytes[0], "MB", most=100)
    imports = bench.run(("-v", *EXCERPTA, "--help")).stderr
    heavy = re.findall(r"^import '(numpy|excerpta\.readers)'", imports, re.MULTILINE)
    yield f"- `--help` imports {' and '.join(heavy) or 'neither NumPy nor a reader'}."


def _calls(bench: Bench, cases: Sequence[tuple[str, list[str]]], budget: str) -> list[Call]:
    """Time each (system, documents) in a process of its own."""
    commands = []
    for number, (system, texts) in enumerate(cases):
        path = bench.scratch / f"case-{number}.json"
        path.write_text(json.dumps(texts))
        commands.append((HERE / "speed_subjects.py", "call", system, path, budget))
    calls = []
    for runs in bench.take_turns(commands):
        seconds, at_start = zip(*(json.loads(run.stdout) for run in runs), strict=True)
        peak = max(run.megabytes for run in runs)
        whole = median(run.seconds for run in runs)
        calls.append(Call(median(seconds), whole, peak, peak - min(at_start)))
    return calls


def _call_table(names: Sequence[str], calls: Sequence[Call]) -> str:
    return table(
        ["Input", "Seconds", "With start-up", "Memory, MB", "Added by the input, MB"],
        [
            [name, f"{call:.3f}", f"{whole:.2f}", f"{peak:,.0f}", f"{added:,.0f}"]
            for name, (call, whole, peak, added) in zip(names, calls, strict=True)
        ],
    )


def _tenfold(what: str, small: Call, large: Call) -> Iterator[str]:
    yield target(f"Time for {what}", large.seconds / small.seconds, "×", most=12)
    yield target(f"Memory for {what}", large.megabytes / small.megabytes, "×", most=12)


def _reworded(text: str, seed: int) -> str:
    """Swap some neighbouring words, so that a copy cannot be passed over as a repeat."""
    chance = random.Random(seed)
    pair = r"(?<= )([a-z]+) ([a-z]+)(?= )"
    return re.sub(pair, lambda m: f"{m[2]} {m[1]}" if chance.random() < 0.5 else m[0], text)


def book(bench: Bench) -> Iterator[str]:
    text = read(bench.book).text[: bench.sizes.book_characters]
    longer = "\n\n".join([text, *(_reworded(text, seed) for seed in range(9))])
    cases = [(bench.model, [text]), ("lede", [text]), (bench.model, [longer])]
    ours, lede, tenfold = calls = _calls(bench, cases, '{"sentences": 10}')
    yield "## A book\n"
    yield (
        f"The text of {bench.book.name}, {len(text.split()):,} words, to 10 sentences; median of "
        f"{bench.sizes.rounds}. The tenfold text adds nine copies with words swapped at random."
    )
    yield _call_table(["The book", "The book, by lede", "Ten times the text"], calls)
    yield target("Time against lede", ours.seconds / lede.seconds, "×", most=3)
    yield target("Memory", ours.megabytes, "MB", most=300)
    yield from _tenfold("ten times the text", ours, tenfold)


def documents(bench: Bench) -> Iterator[str]:
    texts = [example.documents[0] for example in bench.sample(10 * bench.sizes.documents)]
    sets = [texts[::10], texts]
    calls = _calls(bench, [(bench.model, each) for each in sets], '{"words": 250}')
    yield "## Many documents\n"
    yield f"Articles of cnndm/test as one set, to 250 words; median of {bench.sizes.rounds}."
    yield _call_table(
        [f"{len(each):,} documents, {len(' '.join(each).split()):,} words" for each in sets], calls
    )
    yield from _tenfold("ten times the documents", *calls)


def _memory_by_rows(runs: Sequence[tuple[int, int, Run]]) -> Iterator[str]:
    """From two runs' rows, corpus bytes and measurements."""
    yield table(
        ["Rows", "Corpus, MB", "Seconds", "Memory, MB"],
        [
            [f"{count:,}", f"{size / 1e6:.1f}", f"{run.seconds:.1f}", f"{run.megabytes:,.1f}"]
            for count, size, run in runs
        ],
    )
    (_, small_size, small), (_, large_size, large) = runs
    yield (
        f"- Memory for ten times the rows: **{large.megabytes / small.megabytes:.2f} ×**, or "
        f"{large.megabytes - small.megabytes:+.1f} MB for {(large_size - small_size) / 1e6:.1f} MB "
        "more corpus."
    )


def _short_rows(articles: Sequence[Example]) -> Iterator[Example]:
    """A cache that kept every word would show: each row has one that no other row has."""
    for number, example in enumerate(cycle(articles)):
        text = example.documents[0]
        start = number // len(articles) * _SHORT_ROW % len(text)
        yield Example(number, (f"Case x{number}: {text[start : start + _SHORT_ROW]}",))


def rows(bench: Bench) -> Iterator[str]:
    runs = []
    for count in (bench.sizes.rows, 10 * bench.sizes.rows):
        corpus = bench.write_corpus("short", islice(_short_rows(bench.articles), count))
        run = bench.run(bench.batch(corpus, bench.scratch / "short-out.jsonl"))
        runs.append((count, corpus.stat().st_size, run))
    yield "## Memory of `batch`\n"
    yield f"Rows of {_SHORT_ROW} characters cut from cnndm/test, each with a word of its own."
    yield from _memory_by_rows(runs)


def training(bench: Bench) -> Iterator[str]:
    valid = bench.write_corpus("valid", bench.sample(16))
    flags = ["--valid", valid, "--recipe", "default", "--device", "cpu", "--overwrite"]
    # A random table is as large as the distilled one, and needs no download.
    for setting in ("training.epochs=1", "embedding.table=random", "embedding.source="):
        flags += ["--set", setting]
    runs = []
    for count in (bench.sizes.training_rows, 10 * bench.sizes.training_rows):
        corpus = bench.write_corpus("training", islice(read_corpus(bench.training_set), count))
        run = bench.run((*EXCERPTA, "train", corpus, "-o", bench.scratch / "model", *flags))
        runs.append((count, corpus.stat().st_size, run))
    yield "## Memory of `train`\n"
    yield "Labelling and one epoch of the default recipe on CNN articles, with a random word table."
    yield from _memory_by_rows(runs)
