"""The results of `evaluate` and `diagnose` as one page, with no script and nothing to fetch."""

from html import escape

from excerpta.render.plots import Series, interval_plot, line_plot
from excerpta.render.report_tables import (
    MOST_PICKS,
    Result,
    Table,
    metric_label,
    positional_biases,
    setting_line,
    tables_of,
)

# A longer name may wrap, or it would push the figures out of sight.
_LONG_NAME = 16
_STYLE = """
:root { color-scheme: light dark; --ink: #1c2128; --soft: #59636e; --rule: #d8dde3; --page: #fff }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6eaf0; --soft: #a0aab6; --rule: #363d47; --page: #14171c }
}
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--page);
  max-width: 1040px; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem; margin: 0 } h2 { font-size: 1.15rem; margin: 2.4rem 0 0 }
p { color: var(--soft); margin: .2rem 0 .6rem } code { font-size: .85em }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: .3rem .7rem; border-bottom: 1px solid var(--rule); text-align: right;
  white-space: nowrap }
thead th { border-bottom: 2px solid var(--soft) }
tbody th { font-weight: normal } .name { text-align: left }
tbody .long { white-space: normal; overflow-wrap: anywhere; min-width: 9rem }
:is(th, td):first-child { padding-left: 0 }
.plots { display: flex; flex-wrap: wrap; gap: 1rem 1.5rem; margin-top: 1.2rem }
figure { flex: 1 1 280px; margin: 0 } figcaption { font-weight: 600; font-size: .9rem }
figure > svg { width: 100%; height: auto; display: block }
svg text { font-size: 12px; fill: var(--soft) } svg circle { fill: currentColor }
svg path { fill: none; stroke: currentColor; stroke-width: 2 }
svg .grid { stroke: var(--rule); stroke-width: 1 }
svg .zero { stroke: var(--soft); stroke-width: 1 }
.legend { display: flex; flex-wrap: wrap; gap: 0 1.2rem; list-style: none; padding: 0; margin: 0;
  font-size: .9rem }
.legend svg { width: 22px; height: 8px; margin-right: .4rem }
.c0 { color: #1f83c9 } .c1 { color: #d9660f } .c2 { color: #009e73 } .c3 { color: #c5629a }
.c4 { color: #8c72d9 } .c5 { color: #b89b00 } .c6 { color: #3db5d1 } .c7 { color: #858585 }
"""


def report_html(result: Result, title: str) -> str:
    sections = "\n".join(_section(table, result) for table in tables_of(result))
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
</head>
<body>
<h1>{escape(title)}</h1>
<p>{escape(setting_line(result))}<br><code>{escape(result["signature"])}</code></p>
{sections}
</body>
</html>
"""


def _section(table: Table, result: Result) -> str:
    def row(cells: list[str], scope: str) -> str:
        names = (
            f'<th scope="{scope}" class="name{" long" * (len(c) > _LONG_NAME)}">{escape(c)}</th>'
            for c in cells[: table.labels]
        )
        tag = "th" if scope == "col" else "td"
        numbers = (f"<{tag}>{escape(cell)}</{tag}>" for cell in cells[table.labels :])
        return f"<tr>{''.join(names)}{''.join(numbers)}</tr>"

    body = "\n".join(row(cells, "row") for cells in table.rows)
    plots = "\n".join(_plots(table.key, result))
    return (
        f'<section id="{table.key}"><h2>{escape(table.title)}</h2><p>{escape(table.note)}</p>\n'
        f'<div class="scroll"><table><thead>{row(table.header, "col")}</thead>\n'
        f"<tbody>{body}</tbody></table></div>\n"
        + (f'<div class="plots">{plots}</div>' if plots else "")
        + "</section>"
    )


def _plots(key: str, result: Result) -> list[str]:
    systems = result["systems"]
    colours = {system["name"]: index for index, system in enumerate(systems)}

    def series(name: str, values: list[float], factor: int = 1) -> Series:
        return Series(name, colours.get(name, len(colours)), [factor * value for value in values])

    def tests(field: str, mean: str, title: str) -> list[str]:
        tested = {system["name"]: system[field] for system in systems if system[field]}
        return [
            interval_plot(
                f"{metric_label(m)} {title}",
                [series(name, [t[m][mean], *t[m]["interval"]]) for name, t in tested.items()],
                mark_zero=True,
            )
            for m in result["metrics"]
        ]

    match key:
        case "scores":
            return [
                interval_plot(
                    metric_label(m),
                    [series(s["name"], [s[m], *s["intervals"][m]]) for s in systems],
                )
                for m in result["metrics"]
            ]
        case "differences":
            return tests("versus_first", "difference", "difference")
        case "shuffling":
            return tests("shuffling", "loss", "loss")
        case "positions":
            lines = [series(s["name"], s["positions"], 100) for s in systems if s["positions"]]
            return [line_plot("Picks (%)", "tenth of the document", lines)]
        case "bias":
            lines = [series(name, bias["shares"], 100) for name, bias in positional_biases(result)]
            return [line_plot("First picks (%)", "part of the document", lines)]
        case "lengths":
            lines = [
                series(s["name"], [pick["words"] for pick in s["pick_lengths"][:MOST_PICKS]])
                for s in systems
                if s["pick_lengths"]
            ]
            return [line_plot("Mean words", "pick", lines)]
    return []
