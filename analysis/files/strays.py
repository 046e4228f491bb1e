"""Which of a table's labels stand for a dot in no group."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.files.numbers import is_missing, to_number
from analysis.files.tables import Table

Label = float | str

BLANK = ""
STRAY_WORDS = ("noise", "stray", "ungrouped", "unassigned", "outlier", "no group")
MISSING_CODES = (99, 999, 9999)
NEARLY_ALL = 0.9
# What is true of fewer answers than this may be so by chance.
FEWEST_TO_DOUBT = 3
ASK = "give the label that marks a dot in no group as the stray label (--stray-label)"


@dataclass(frozen=True)
class Strays:
    """How a table of groupings shows a dot in no group: by `label`, or by having no row for it.

    Without a label it is told from the table, which is refused if that leaves a doubt.
    """

    label: str | None = None
    missing_rows: bool = False


def group_numbers(table: Table, answer: NDArray[np.int32], strays: Strays) -> NDArray[np.int32]:
    """Each row's group, from 1, or 0 for a stray. `answer` numbers the answer that it is in."""
    texts = table.names("group", required=False)
    index: dict[Label, int] = {}
    codes = [index.setdefault(_label(text), len(index)) for text in texts.values]
    uses = _Uses(table, index, np.array(codes, np.int32)[texts.codes], answer)
    marks = _usual_marks(uses) if strays.label is None else [_label(strays.label.strip())]
    if BLANK in index and BLANK not in marks:
        table.refuse("group", _is_blank, f"marks a missing value, and strays are {strays.label!r}")
    numbers = [0 if label in marks else number for number, label in enumerate(index, start=1)]
    return np.array(numbers, np.int32)[uses.codes]


@dataclass(frozen=True, eq=False)
class _Uses:
    """Row i has the label whose `index` is `codes[i]`, in the answer numbered `answer[i]`."""

    table: Table
    index: dict[Label, int]
    codes: NDArray[np.int32]
    answer: NDArray[np.int32]

    def rows(self, *labels: Label) -> NDArray[np.bool_]:
        return np.array([each in labels for each in self.index], bool)[self.codes]

    def by_answer(self, rows: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.bincount(self.answer[rows], minlength=self.answer.max(initial=-1) + 1)

    def matters(self, label: Label) -> bool:
        """A label on one dot alone is a stray, whatever it means."""
        return label in self.index and bool((self.by_answer(self.rows(label)) > 1).any())

    def ask(self, label: Label, doubt: str) -> None:
        if self.matters(label):
            self.table.fail(self.rows(label).argmax(), f"{doubt}: {ASK}")


def _usual_marks(uses: _Uses) -> list[Label]:
    marks = [
        each
        for each in uses.index
        if (each < 0 if isinstance(each, float) else each in (BLANK, *STRAY_WORDS))
    ]
    _ask_about_odd_labels(uses, marks)
    _refuse_unanswered(uses)
    if _zero_is_stray(uses, marks):
        return [*marks, 0]
    return marks


def _ask_about_odd_labels(uses: _Uses, marks: list[Label]) -> None:
    numbers = [each for each in uses.index if isinstance(each, float)]
    if len(negative := [each for each in numbers if each < 0]) > 1:
        # Only as many are checked as anyone would use by hand: each costs a pass over the table.
        for label in sorted(set(negative) - {-1}, reverse=True)[:10]:
            uses.ask(label, f"there are several negative labels, and {label:g} may be a group")
    for code in MISSING_CODES:
        if code - 1 not in uses.index and not marks:
            uses.ask(code, f"{code} may be a group, or no group")
    words = [each for each in uses.index if isinstance(each, str) and each not in marks]
    if len(words) == 1 and max(numbers, default=0) > 0:
        uses.ask(words[0], f"{words[0]!r}, the one label that is no number, may be no group")


def _refuse_unanswered(uses: _Uses) -> None:
    if BLANK in uses.index and (empty := uses.by_answer(~uses.rows(BLANK)) == 0).any():
        uses.table.fail(
            empty[uses.answer].argmax(),
            "no dot of this answer has a group: delete its rows if it was not given, or write -1"
            " if no dot was grouped",
        )


def _zero_is_stray(uses: _Uses, marks: list[Label]) -> bool:
    """Groups that are numbered from 0 have a 0 in every answer that has a group."""
    if not uses.matters(0) or (uses.table.file.is_exported and not marks):
        return True
    grouped = uses.by_answer(~uses.rows(*marks)) > 0
    with_zero = uses.by_answer(uses.rows(0)) > 0
    is_numbered = all(isinstance(each, float) or each in marks for each in uses.index)
    from_zero = is_numbered and with_zero.sum() >= NEARLY_ALL * grouped.sum()
    if not marks and not from_zero:
        return True
    if not marks and len(grouped) < FEWEST_TO_DOUBT:
        uses.table.file.notify(f"{uses.table.name}: label 0 is read as no group. Else {ASK}.")
        return True
    if not from_zero or marks in ([], [BLANK]):
        beside = _shown(marks[0]) if marks else ""
        doubt = f"is used beside {beside}" if marks else "is in nearly every answer"
        uses.table.fail(
            uses.rows(0).argmax(),
            f"label 0 {doubt}, so it may be a group, or no group: {ASK}."
            f" Give 0 if that is its meaning, or {beside or '-1'} if 0 is a group.",
        )
    return False


def _shown(label: Label) -> str:
    return f"{label:g}" if isinstance(label, float) else label or "NA"


def _is_blank(text: str) -> bool:
    return is_missing(text) or text in ("-", "–", ".")


def _label(text: str) -> Label:
    """2 and 2.0 are one label, and so are all ways to write nothing."""
    number = to_number(text)
    if number.is_integer() and abs(number) < 2**53:
        return number
    return BLANK if _is_blank(text) else text.lower() if text.lower() in STRAY_WORDS else text
