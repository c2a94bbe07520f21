"""The results of `evaluate` and `diagnose` for a terminal."""

from rich.cells import cell_len

from excerpta.render.report_tables import Result, Table, setting_line, tables_of


def report_text(result: Result) -> str:
    blocks = [*map(_aligned, tables_of(result)), f"{setting_line(result)}\n{result['signature']}"]
    return "\n\n".join(blocks) + "\n"


def _harmless(text: str) -> str:
    """Names of systems and domains come from users' files."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _aligned(table: Table) -> str:
    rows = [list(map(_harmless, row)) for row in (table.header, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = [_harmless(table.title), *filter(None, [table.note])]
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (
            cell + gap if index < table.labels else gap + cell
            for index, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        )
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)
