"""The plot of quality against speed."""

from collections.abc import Mapping
from pathlib import Path

# Offsets in points from a dot to its label, and how the label is aligned there.
_PLACES = {(0, 13): "center", (0, -13): "center", (8, 0): "left", (-8, 0): "right"}


def draw(points: Mapping[str, tuple[float, float]], ours: str, title: str, path: Path) -> None:
    """`points` holds each system's articles a second and ROUGE-1."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, NullFormatter

    figure = Figure(figsize=(7, 4.2), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.set(xscale="log", xlabel="Articles a second on one core", ylabel="ROUGE-1 F1")
    axes.set_title(title, loc="left", fontsize=11)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(0.15)
    axes.grid(color="#e8e8e8")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)

    labels = []
    for name, point in points.items():
        colour, size, weight = ("#c2410c", 90, "bold") if name == ours else ("#475569", 40, None)
        axes.scatter(*point, s=size, color=colour)
        place = {"xytext": (0, 13), "textcoords": "offset points", "ha": "center", "va": "center"}
        labels.append(axes.annotate(name, point, color=colour, weight=weight, **place))

    # The slow peers lie close together, so each label takes the first place that is free.
    figure.draw_without_rendering()
    dots = axes.transData.transform(list(points.values()))
    taken = []
    for label in labels:
        for offset, side in _PLACES.items():
            label.set(position=offset, ha=side)
            box = label.get_window_extent().padded(6)
            if not box.count_overlaps(taken) and not any(box.contains(*dot) for dot in dots):
                break
        taken.append(box)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)
