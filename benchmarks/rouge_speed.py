"""How much faster than rouge-score is ROUGE-1, -2 and -L, on one core?

    python benchmarks/rouge_speed.py DATA [--corpus cnndm/test.jsonl.gz] [--rows 2000]

Both score the first three sentences of each article against its reference, with stemming and
summary-level ROUGE-L, as published figures do. Each time is the best of several rounds, and each of
excerpta's rounds starts with no stem remembered. Needs the `bench` extra.
"""

import argparse
import time
from itertools import islice
from pathlib import Path

from rouge_score.rouge_scorer import RougeScorer

from excerpta import Rouge, read_corpus, split
from excerpta.rouge.tokens import _stems_of


def time_excerpta(pairs, stem):
    _stems_of("en").clear()
    rouge = Rouge(stem=stem)
    start = time.process_time()
    scores = [rouge.score(summary, reference) for summary, reference in pairs]
    return time.process_time() - start, [row["rougeL"].f1 for row in scores]


def time_rouge_score(pairs, stem):
    scorer = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=stem)
    start = time.process_time()
    scores = [scorer.score(reference, summary) for summary, reference in pairs]
    return time.process_time() - start, [row["rougeLsum"].fmeasure for row in scores]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--corpus", default="cnndm/test.jsonl.gz")
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-stem", dest="stem", action="store_false")
    args = parser.parse_args()

    pairs = [
        ("\n".join(map(str, split(example.documents[0])[:3])), example.references[0])
        for example in islice(read_corpus(args.data / args.corpus), args.rows)
    ]
    timers = {"rouge-score": time_rouge_score, "excerpta": time_excerpta}
    rounds = [
        {name: timer(pairs, args.stem) for name, timer in timers.items()}
        for _ in range(args.rounds)
    ]
    best = {}
    for name in timers:
        best[name], scores = min(times[name] for times in rounds)
        mean = 100 * sum(scores) / len(scores)
        print(f"{name:12} {len(pairs) / best[name]:8,.0f} summaries/s   ROUGE-L {mean:.2f}")
    print(f"excerpta is {best['rouge-score'] / best['excerpta']:.1f} times as fast")


if __name__ == "__main__":
    main()
