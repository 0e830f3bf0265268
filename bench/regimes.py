"""The ranges of shapes in regimes.tsv."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Regime:
    family: str
    name: str
    ranges: tuple[tuple[float, float], ...]  # one for each shape


def read_regimes() -> list[Regime]:
    lines = Path(__file__).with_name("regimes.tsv").read_text().splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return [
        Regime(family, name, tuple(zip(map(float, ends[::2]), map(float, ends[1::2]), strict=True)))
        for family, name, *ends in rows
    ]
