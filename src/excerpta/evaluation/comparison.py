"""Several systems on one corpus, side by side."""

import unicodedata
from collections import defaultdict
from typing import Any, Unpack

from excerpta.document import Example
from excerpta.evaluation.bootstrap import Scores, rounded
from excerpta.evaluation.cases import Corpus, score_all
from excerpta.evaluation.systems import Models
from excerpta.evaluation.trial import Settings, Trial, mean_lengths, set_up
from excerpta.readers.corpora.fields import Purpose

_NO_DOMAIN = "(none)"


def evaluate(
    corpus: Corpus, models: Models = (), *, per_example: bool = False, **settings: Unpack[Settings]
) -> dict[str, Any]:
    """Score systems with ROUGE. Returns the object that `evaluate --format json` prints.

    `corpus` is a path, or rows (`Example`s or dicts). `models` are names, folders or `Summarizer`s,
    in a mapping if they are to have other names; "oracle" is one. `summaries` are files, or a
    mapping from a system's name to a file, to `{id: summary}`, or to summaries in corpus order.

    The budget is one of `sentences`, `words`, `chars` and `ratio`. `protocol` is "f1", "duc100",
    "duc250" or a `Rouge`. Each system is tested against the first, or the one named `against`,
    with `resamples` draws from `seed`. `language`, `redundancy` and the keywords of `read_corpus`
    also apply. `progress` is called with a system's name, the rows done and their total.
    """
    trial = set_up(corpus, models, settings, Purpose.EVALUATE)
    cases = [case for case in trial.cases if case.example.references]
    examples = [case.example for case in cases]
    first: Scores | None = None
    results = []
    for system in trial.systems:
        texts = zip(trial.cases, trial.run(system), strict=True)
        summaries = [str(summary) for case, summary in texts if case.example.references]
        measures = score_all(trial.rouge, cases, summaries)
        scores = measures[trial.rouge.measure]
        versus = None if first is None else trial.bootstrap.differences(scores, first)
        result = {
            "name": system.name,
            **trial.means(scores),
            "intervals": trial.by_metric(trial.bootstrap.intervals(scores)),
            "versus_first": versus and trial.by_metric(versus),
            **{measure: trial.means(values) for measure, values in measures.items()},
            **mean_lengths(summaries),
            "domains": _by_domain(trial, examples, scores),
        }
        if per_example:
            result["per_example"] = [
                {"id": example.id, **trial.by_metric(map(rounded, row)), "summary": summary}
                for example, row, summary in zip(examples, scores, summaries, strict=True)
            ]
        results.append(result)
        first = scores if first is None else first
    return {**trial.header(len(cases)), "systems": results}


def _by_domain(trial: Trial, examples: list[Example], scores: Scores) -> dict[str, dict[str, Any]]:
    if not any(example.domain for example in examples):
        return {}
    rows = defaultdict(list)
    spellings: dict[str, str] = {}
    for index, example in enumerate(examples):
        domain = example.domain or _NO_DOMAIN
        key = unicodedata.normalize("NFKC", domain).casefold().rstrip(". ")
        rows[spellings.setdefault(key, domain)].append(index)
    return {
        domain: {"examples": len(rows[domain]), **trial.means(scores[rows[domain]])}
        for domain in sorted(rows, key=lambda domain: (-len(rows[domain]), domain))
    }
