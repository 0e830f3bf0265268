"""Markdown tables, and the marked places in a page where they go."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

Cells = Sequence[str]


def table(heading: Cells, rows: Iterable[Cells], labels: int = 1) -> str:
    """The first `labels` columns are text, and the rest are numbers."""
    rule = "|" + "---|" * labels + "--:|" * (len(heading) - labels)
    first, *rest = (f"| {' | '.join(cells)} |" for cells in (heading, *rows))
    return "\n".join([first, rule, *rest])


def read_table(text: str) -> list[list[str]]:
    """The rows of every table that the sweep program printed into `text`."""
    lines = (line for line in text.splitlines() if line.startswith("| "))
    rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    return [row for row in rows if row[0] != "Function"]


def times(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return f"{ratio:.2f}x" if ratio < 3 else f"{ratio:.1f}x" if ratio < 30 else f"{ratio:,.0f}x"


def figure(value: float) -> str:
    """Two or three digits, with a short exponent from a thousand on."""
    if value >= 1000:
        return f"{value:.0e}".replace("e+0", "e").replace("e+", "e")
    return f"{value:.2f}" if value < 10 else f"{value:.0f}"


def fill(page: Path, tables: dict[str, str]) -> None:
    """Replaces what lies between <!-- generated: NAME --> and the next <!-- end -->."""
    text = page.read_text()
    for name, content in tables.items():
        place = re.search(f"<!-- generated: {name} -->\n(.*?)<!-- end -->", text, re.DOTALL)
        if place is None:
            raise ValueError(f"{page} has no place for the table {name}")
        text = f"{text[: place.start(1)]}\n{content}\n\n{text[place.end(1) :]}"
    page.write_text(text)
