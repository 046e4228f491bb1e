"""The report as data: what the dashboard stores, and what `dotlab analyze` writes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from analysis.report.drawing import Chart
from analysis.report.formats import Format

MAX_SHOWN_ROWS = 100


class TooLittleDataError(Exception):
    """Raised by a section, with the reason to show in its place."""


@dataclass(frozen=True)
class Column:
    """A column to show. If the table has `key_low` and `key_high`, the interval goes with it."""

    key: str
    heading: str
    format: Format = str

    def is_number(self, frame: pd.DataFrame) -> bool:
        return self.format is not str and not pd.api.types.is_string_dtype(frame[self.key])

    def cells(self, frame: pd.DataFrame) -> list[list[str]]:
        texts = [self.format(value) for value in frame[self.key]]
        if f"{self.key}_low" not in frame:
            return [[text, ""] for text in texts]
        lows, highs = frame[f"{self.key}_low"], frame[f"{self.key}_high"]
        return [
            [text, f"[{self.format(low)}, {self.format(high)}]" if low < high else ""]
            for text, low, high in zip(texts, lows, highs, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class ReportTable:
    """`frame` is written whole as `slug`.csv. A `folded` table opens on a click."""

    slug: str
    title: str
    frame: pd.DataFrame
    columns: Sequence[Column]
    note: str = ""
    folded: bool = False

    def to_json(self) -> dict[str, Any]:
        shown, note = self.frame.head(MAX_SHOWN_ROWS), self.note
        if len(shown) < len(self.frame):
            note += (
                f" These are the first {len(shown)} of {len(self.frame):,} rows;"
                f" dotlab analyze writes them all to tables/{self.slug}.csv."
            )
        cells = [column.cells(shown) for column in self.columns]
        if any(interval for column in cells for _, interval in column):
            note = f"Brackets hold 95% intervals. {note}"
        return {
            "slug": self.slug,
            "title": self.title,
            "note": note.strip(),
            "folded": self.folded,
            "columns": [{"heading": c.heading, "number": c.is_number(shown)} for c in self.columns],
            "rows": [list(row) for row in zip(*cells, strict=True)],
        }


@dataclass(frozen=True, eq=False)
class Findings:
    """`text` says what was found and `method` how. `files` are long tables, built on demand."""

    text: Sequence[str] = ()
    method: str = ""
    figures: Sequence[Chart] = ()
    tables: Sequence[ReportTable] = ()
    files: dict[str, Callable[[], pd.DataFrame]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Section:
    """Has either `findings`, or the `reason` why the data allow none."""

    slug: str
    title: str
    part: str
    findings: Findings = field(default_factory=Findings)
    reason: str = ""

    def to_json(self) -> dict[str, Any]:
        return {
            "slug": self.slug,
            "title": self.title,
            "part": self.part,
            "reason": self.reason,
            "text": [paragraph for paragraph in self.findings.text if paragraph],
            "method": self.findings.method,
            "figures": [chart.to_json() for chart in self.findings.figures],
            "tables": [table.to_json() for table in self.findings.tables],
        }


@dataclass(frozen=True, eq=False)
class Report:
    """`scores` is scores.csv. `facts` describe the data, and `notices` qualify all results."""

    title: str
    seed: int
    facts: dict[str, str]
    notices: list[str]
    scores: pd.DataFrame
    sections: list[Section]

    def section(self, slug: str) -> Section:
        return {section.slug: section for section in self.sections}[slug]

    @property
    def figures(self) -> list[Chart]:
        return [chart for section in self.sections for chart in section.findings.figures]

    def tables(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """Every table in full, by its file's name."""
        for section in self.sections:
            yield from ((table.slug, table.frame) for table in section.findings.tables)
            yield from ((slug, build()) for slug, build in section.findings.files.items())

    def to_json(self) -> dict[str, Any]:
        """Plain lists and dicts, as templates/report/sections.html takes them."""
        return {
            "title": self.title,
            "seed": self.seed,
            "facts": [list(fact) for fact in self.facts.items()],
            "notices": self.notices,
            "scores": self.scores.astype(object)
            .where(self.scores.notna(), None)
            .to_dict("records"),
            "sections": [section.to_json() for section in self.sections],
        }
