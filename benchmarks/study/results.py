"""Stored results as table cells, with intervals from resampling the test examples."""

import json

import numpy as np
from runner import result_path

from excerpta.evaluation.bootstrap import Bootstrap

METRICS = ("rouge1", "rouge2")


class Results:
    """A system is a run's name and a test's."""

    def __init__(self, work):
        self._work = work

    def whole(self, name, test):
        return json.loads(result_path(self._work, name, test).read_text())

    def system(self, name, test):
        return self.whole(name, test)["systems"][0]

    def rouge(self, name, test, metrics=METRICS):
        system = self.system(name, test)
        return " / ".join(with_margin(system[m], system["intervals"][m]) for m in metrics)

    def means(self, name, test):
        return " / ".join(f"{self.system(name, test)[metric]:.2f}" for metric in METRICS)

    def _rouge1(self, systems):
        rows = [self.system(*system)["per_example"] for system in systems]
        return np.mean([[[row["rouge1"]] for row in each] for each in rows], 0)

    def gap(self, ours, theirs):
        """The paired difference in ROUGE-1 between the means of two lists of systems."""
        return Bootstrap().differences(self._rouge1(ours), self._rouge1(theirs))[0]


def with_margin(mean, interval, sign=""):
    return f"{mean:{sign}.2f} ±{(interval[1] - interval[0]) / 2:.2f}"


def signed(gap):
    return with_margin(gap["difference"], gap["interval"], "+")


def verdict(gap):
    """On a claim that the difference is above zero."""
    low, high = gap["interval"]
    return "**held**" if low > 0 else "**failed**" if high < 0 else "within the noise"


def table(names, rows):
    lines = [names, ["---"] * len(names), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
