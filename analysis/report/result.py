"""The report as data: what the dashboard stores, and what `dotlab analyze` writes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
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
                f" tables/{self.slug}.csv has them all."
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
    """`text` says what was found and `method` how. `files` build long tables, whole or in parts."""

    text: Sequence[str] = ()
    method: str = ""
    figures: Sequence[Chart] = ()
    tables: Sequence[ReportTable] = ()
    files: Mapping[str, Callable[[], pd.DataFrame | Iterator[pd.DataFrame]]] = field(
        default_factory=dict
    )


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
            "files": list(self.findings.files),
        }


@dataclass(frozen=True, eq=False, repr=False)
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

    def figure(self, slug: str) -> Chart:
        charts = {each.slug: each for each in self.figures}
        if slug not in charts:
            raise ValueError(f"this report has no figure {slug!r}, only {', '.join(charts)}")
        return charts[slug]

    @property
    def methods(self) -> str:
        """A paragraph for a paper."""
        return self.section("methods").findings.text[0]

    @cached_property
    def builders(self) -> dict[str, Callable[[], pd.DataFrame | Iterator[pd.DataFrame]]]:
        """For every table, by its file's name."""
        found: dict[str, Callable[[], pd.DataFrame | Iterator[pd.DataFrame]]] = {}
        for section in self.sections:
            found |= {table.slug: table.frame.copy for table in section.findings.tables}
            found |= section.findings.files
        return found

    def table(self, slug: str) -> pd.DataFrame:
        if slug not in self.builders:
            raise ValueError(f"this report has no table {slug!r}, only {', '.join(self.builders)}")
        built = self.builders[slug]()
        return built if isinstance(built, pd.DataFrame) else pd.concat(built, ignore_index=True)

    def tables(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """Every table in full, by its file's name."""
        return ((slug, self.table(slug)) for slug in self.builders)

    def __repr__(self) -> str:
        facts = (f"{name.lower()} {value}" for name, value in self.facts.items())
        return f"<Report: {', '.join(facts)}>"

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
