"""Finds a table in a file: its separator or sheet, its first row and its columns."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from analysis.files.numbers import is_missing, is_number
from analysis.files.row_sources import Row, View

COMMENT_MARKS = ("#", "%", "//")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_UNIT = re.compile(r"\s*(\([^()]*\)|\[[^\[\]]*\])$")


@dataclass(frozen=True)
class Layout:
    """The data follow the first `skip` rows. `names` has a name, or "", for each cell of a row."""

    view: View
    skip: int
    names: list[str]
    has_header: bool = True


def find_layout(
    name: str, views: list[View], shapes: Sequence[Sequence[str]], bare: bool
) -> Layout:
    """The table that has the columns of one of `shapes`, which are tried in turn.

    With `bare`, a file without a header is taken to start with the columns of the first.
    """
    tried = ([each for view in views if (each := _under_header(view, shape))] for shape in shapes)
    found, required = next(filter(None, tried), []), shapes[0]
    if bare and not found and not _closest_header(views, required):
        found = [each for view in views if (each := _without_header(view, required))]
    if not found:
        present = {column_name(cell) for view in views for row in view.head for cell in row}
        nearest = min(shapes, key=lambda shape: len(set(shape) - present))
        raise ValueError(_no_table(name, views, nearest))
    if found[0].view.sheet and len(found) > 1:
        sheets = " and ".join(repr(each.view.sheet) for each in found[:2])
        raise ValueError(f"{name}: the sheets {sheets} both hold such a table: keep only one")
    best = min(found, key=_doubts)
    if not best.has_header:
        _check_bare(best)
    return best


def column_name(cell: str) -> str:
    """`X (px)`, `# x` and `x` are one name."""
    plain = unicodedata.normalize("NFKC", cell[:200]).strip("#%\ufeff \t")
    return _UNIT.sub("", plain).casefold()


def starts_as_comment(row: Row) -> bool:
    first = row[0].lstrip() if row else ""
    return first.startswith(COMMENT_MARKS) and not _SPREADSHEET_ERROR.fullmatch(first.strip())


def _doubts(layout: Layout) -> tuple[bool, bool, int]:
    """A header may be written as a comment, but a comment above one may name its columns too."""
    if not layout.has_header:
        return False, False, layout.skip
    view = layout.view
    return view.separator == " ", starts_as_comment(view.head[layout.skip - 1]), layout.skip


def _under_header(view: View, required: Sequence[str]) -> Layout | None:
    found = []
    for index, row in enumerate(view.head):
        cells = row[1:] if view.separator == " " and row and not row[0].strip("#%") else row
        names = [column_name(cell) for cell in cells]
        if all(name in names for name in required) and not _is_prose(view, index, names):
            shift = int(_has_row_names(_below(view, index), len(names)))
            found.append(Layout(view, index + 1, [""] * shift + names))
    return min(found, key=_doubts, default=None)


def _below(view: View, index: int) -> list[Row]:
    return [row for row in view.head[index + 1 :] if row and not starts_as_comment(row)]


def _is_prose(view: View, index: int, names: list[str]) -> bool:
    """A title such as "x and y of the dots" splits on spaces into more cells than the data."""
    widths = [len(row) for row in _below(view, index)] if view.separator == " " else []
    return bool(widths) and max(widths) < len(names)


def _has_row_names(rows: list[Row], width: int) -> bool:
    """R's write.table starts each row with a name, for which the header has no cell."""
    firsts = [row[0] for row in rows]
    if not rows or any(len(row) != width + 1 for row in rows) or len(set(firsts)) < len(rows):
        return False
    return _counts_up(firsts) or not any(map(is_number, firsts))


def _counts_up(cells: list[str]) -> bool:
    return any(cells == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def _numbers_patterns(cells: list[str]) -> bool:
    """Such as 1, 1, 1, 2, 2, 2."""
    runs = [cell for cell, _ in groupby(cells)]
    return len(runs) < len(cells) and _counts_up(runs)


def _without_header(view: View, required: Sequence[str]) -> Layout | None:
    count = len(required)
    for index, row in enumerate(view.head):
        start = next((place for place, cell in enumerate(row) if cell), 0)
        if len(row) >= start + count and all(map(is_number, row[start : start + count])):
            names = [""] * start + [*required] + [""] * (len(row) - start - count)
            return Layout(view, index, names, has_header=False)
    return None


def _check_bare(layout: Layout) -> None:
    view, width = layout.view, len(layout.names)
    places = [place for place, name in enumerate(layout.names) if name]
    wanted = " and ".join(filter(None, layout.names))
    titles = [row for row in view.head[: layout.skip] if not starts_as_comment(row)]
    for row in titles:
        if any(is_number(cell) or is_missing(cell) for cell in row if cell):
            raise ValueError(
                f"{view.name}, row {view.head.index(row) + 1}: {_shown(row)} is neither a title nor"
                f" numbers for {wanted}: correct it, or put a header above the data"
            )
    rows = [row for row in _below(view, layout.skip - 1) if len(row) >= width]
    if not layout.names[-1]:
        named = any(len(row) == width for row in titles)
        counting = len(rows) > 1 and any(_counts_up([row[at] for row in rows[:4]]) for at in places)
        if named or counting or _numbers_patterns([row[places[0]] for row in rows]):
            raise ValueError(
                f"{view.name}, row {layout.skip + 1}: it is unclear which columns are {wanted}:"
                " name them in a header"
            )


def _closest_header(views: list[View], required: Sequence[str]) -> tuple[View, int] | None:
    """The first row that has the most of the required names, if any row has one."""
    best, most = None, 0
    for view in views:
        for index, row in enumerate(view.head):
            count = len({column_name(cell) for cell in row}.intersection(required))
            if count > most and not starts_as_comment(row) and not _is_prose(view, index, row):
                best, most = (view, index), count
    return best


def _no_table(name: str, views: list[View], required: Sequence[str]) -> str:
    if closest := _closest_header(views, required):
        view, index = closest
        present = {column_name(cell) for cell in view.head[index]}
        missing = " or ".join(repr(each) for each in required if each not in present)
        header = _shown(view.head[index])
        return f"{view.name}, row {index + 1}: no column is named {missing} in {header}"
    if not any(row for view in views for row in view.head):
        return f"{name} is empty, or its first row has a misplaced quotation mark"
    return f"{name}, row 1: expected a header with the columns {', '.join(required)}"


def _shown(row: Row) -> str:
    return repr(", ".join(row)[:100])
