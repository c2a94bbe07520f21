"""The sections of speed.py that summarize the CNN/DailyMail test set."""

import filecmp
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from peers import PEERS
from speed_bench import HERE, Bench, Run, table, target
from speed_plot import draw

from excerpta import Rouge

OURS, LEAD = "excerpta", "first 3 sentences"


class Standing(NamedTuple):
    rate: float
    megabytes: float
    rouge1: float


@cache
def _standings(bench: Bench) -> dict[str, Standing]:
    examples = bench.sample(bench.sizes.peer_articles)
    corpus, output = bench.write_corpus("sample", examples[:1]), bench.scratch / "summaries.jsonl"
    commands = {
        OURS: bench.batch(corpus, output),
        **{name: (HERE / "speed_subjects.py", "corpus", name, corpus, output) for name in PEERS},
        LEAD: bench.batch(corpus, output, model="lead"),
    }
    # One article first, so that nobody is timed on a cold disk.
    bench.take_turns(list(commands.values()), 1)
    bench.write_corpus("sample", examples)
    rouge = Rouge("rouge1", language="en")
    standings = {}
    for name, command in commands.items():
        run = bench.run(command)
        with output.open(encoding="utf-8") as lines:
            score = fmean(
                rouge.score(json.loads(line)["summary"], example.references)["rouge1"].f1
                for line, example in zip(lines, examples, strict=True)
            )
        standings[name] = Standing(len(examples) / run.seconds, run.megabytes, 100 * score)
    return standings


def peers(bench: Bench) -> Iterator[str]:
    standings = _standings(bench)
    ours, count = standings[OURS].rate, len(bench.sample(bench.sizes.peer_articles))
    yield "## Against the peers\n"
    yield (
        f"{count:,} evenly spaced articles of cnndm/test at 3 sentences, from JSON Lines to JSON "
        "Lines on one core, start-up included. sumy has the tokenizer of "
        "`benchmarks/sumy_tokenizer.py` in place of NLTK's."
    )
    yield table(
        ["System", "Articles a second", "excerpta's speed ÷ this", "ROUGE-1", "Memory, MB"],
        [
            [name, f"{rate:,.0f}", f"{ours / rate:.2f}", f"{rouge1:.2f}", f"{megabytes:,.0f}"]
            for name, (rate, megabytes, rouge1) in standings.items()
        ],
    )
    yield target("Speed against sumy LexRank", ours / standings["sumy LexRank"].rate, "×", least=5)
    if bench.plot:
        points = {name: (one.rate, one.rouge1) for name, one in standings.items()}
        draw(points, OURS, f"{count:,} CNN/DailyMail test articles, 3 sentences each", bench.plot)


@cache
def _whole_set(bench: Bench, processes: int) -> tuple[Run, Path]:
    corpus = bench.write_corpus("some", bench.articles) if bench.sizes.articles else bench.test_set
    output = bench.scratch / f"workers-{processes}.jsonl"
    return bench.run(bench.batch(corpus, output, "--workers", processes)), output


def workers(bench: Bench) -> Iterator[str]:
    (one, first), (two, second) = _whole_set(bench, 1), _whole_set(bench, 2)
    count = len(bench.articles)
    yield "## Workers\n"
    yield f"`excerpta batch -n 3` on {count:,} articles of cnndm/test, start-up included."
    yield table(
        ["Workers", "Seconds", "Articles a second", "Largest process, MB"],
        [
            [str(n), f"{run.seconds:.1f}", f"{count / run.seconds:,.0f}", f"{run.megabytes:.0f}"]
            for n, run in enumerate([one, two], 1)
        ],
    )
    yield target("Two workers against one", one.seconds / two.seconds, "×", least=1.7)
    same = filecmp.cmp(first, second, shallow=False)
    yield f"- The two outputs are {'the same, byte for byte' if same else 'DIFFERENT'}."


def million(bench: Bench) -> Iterator[str]:
    run, output = _whole_set(bench, 1)
    count = len(bench.articles)
    words = fmean(len(" ".join(example.documents).split()) for example in bench.articles)
    rates = {OURS: count / run.seconds} | {name: _standings(bench)[name].rate for name in PEERS}
    hours = {name: 1e6 / rate / 3600 for name, rate in rates.items()}
    yield "## A million articles\n"
    yield (
        f"Scaled up from one core's rate: excerpta's on {count:,} articles of {words:.0f} words on "
        f"average, the peers' on their sample. The price, ${bench.price:g} a core-hour, is assumed."
    )
    yield table(
        ["System", "Core-hours", "Dollars"],
        [[name, f"{spent:.2f}", f"{spent * bench.price:.3f}"] for name, spent in hours.items()],
    )
    yield f"excerpta's output would take {output.stat().st_size / count / 1000:.1f} GB."


def stages(bench: Bench) -> Iterator[str]:
    examples = bench.sample(bench.sizes.profiled_articles)
    corpus = bench.write_corpus("profiled", examples)
    output = bench.scratch / "profiled-out.jsonl"
    found = json.loads(bench.run((HERE / "speed_stages.py", bench.model, corpus, output)).stdout)
    seconds, count = found["seconds"], len(examples)
    total = sum(seconds.values())
    yield "## Where the time goes\n"
    yield f"`excerpta batch -n 3` on {count:,} articles, after start-up, by sampling the stack."
    yield table(
        ["Stage", "Milliseconds an article", "Share"],
        [[name, f"{1000 * s / count:.3f}", f"{s / total:.0%}"] for name, s in seconds.items()],
    )
    rate, peak = found["operations"] / seconds["network"], found["peak"]
    yield (
        f"The network's matrix products come to {found['operations'] / count / 1e6:.1f} MFLOP an "
        f"article. Over the whole stage that is {rate / 1e9:.1f} GFLOP/s, **{rate / peak:.0%}** of "
        f"the {peak / 1e9:.0f} GFLOP/s that this core reaches on square float32 matrices."
    )
