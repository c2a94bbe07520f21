"""Put the tables into docs/papers.md, and draw its plots. The prose there is written by hand."""

import re

import matplotlib.pyplot as plt
import tables
from plan import ABLATIONS, DIAGNOSIS, DOMAINS, PAIRS
from results import Results

from excerpta.atomic import write_atomically


def _error_bar(gap):
    low, high = gap["interval"]
    return [[gap["difference"] - low], [high - gap["difference"]]]


def _plot_diagnostics(results, path):
    figure, (places, lengths, bias) = plt.subplots(1, 3, figsize=(12, 3.4), layout="constrained")
    for pair in PAIRS:
        found = results.system(pair, f"{DIAGNOSIS} cnn")
        places.plot(range(1, 11), found["positions"], marker=".", label=pair)
        lengths.plot("1 2 3".split(), [pick["words"] for pick in found["pick_lengths"]], marker=".")
    places.set(xlabel="Tenth of the article", ylabel="Share of picks")
    places.legend()
    lengths.set(xlabel="Pick", ylabel="Words")
    for domain in ("cnn", *DOMAINS):
        gap = tables.pointer_gain(results, domain)
        point = tables.positional_bias(results, domain), gap["difference"]
        bias.errorbar(*point, _error_bar(gap), fmt="o", color="dimgray")
        bias.annotate(domain, point, (5, 3), textcoords="offset points")
    bias.axhline(0, color="black", linewidth=0.6)
    bias.margins(x=0.2)
    bias.set(xlabel="Positional bias (nats)", ylabel="Pointer over labelling, ROUGE-1")
    figure.savefig(path, dpi=90)


def _plot_ablations(results, path):
    figure, panels = plt.subplots(1, 3, figsize=(12, 3.2), sharey=True, layout="constrained")
    for panel, test in zip(panels, tables.MV_CNN_TESTS, strict=True):
        for name in reversed(list(ABLATIONS)[1:]):
            gap = results.gap([tables.unfiltered(name, test)], [tables.unfiltered("one CNN", test)])
            panel.errorbar(gap["difference"], name, xerr=_error_bar(gap), fmt="o", color="C0")
        panel.axvline(0, color="black", linewidth=0.6)
        panel.set(title=test, xlabel="ROUGE-1 over one CNN")
    figure.savefig(path, dpi=90)


def write_report(work, docs):
    results, page = Results(work), docs / "papers.md"
    text = page.read_text("utf-8")
    for fill in tables.TABLES:
        mark = f"<!-- {fill.__name__} -->"
        place = re.search(rf"{mark}\n\n(?:\|.*\n)*", text)
        text = f"{text[: place.start()]}{mark}\n\n{fill(results)}\n{text[place.end() :]}"
    write_atomically(page, text)
    _plot_diagnostics(results, docs / "images" / "diagnostics.png")
    _plot_ablations(results, docs / "images" / "ablations.png")
