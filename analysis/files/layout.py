"""Finds a table in a file: its separator or sheet, its first row and its columns."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from analysis.files.numbers import is_missing, is_number
from analysis.files.views import Row, View

_UNIT = re.compile(r"\s*(\([^()]*\)|\[[^\[\]]*\])$")


@dataclass(frozen=True)
class Layout:
    """The data follow the first `skip` rows. `positions` places columns among a row's `width`."""

    view: View
    skip: int
    positions: dict[str, int]
    width: int
    has_header: bool = True


def find_layout(
    name: str, views: list[View], required: Sequence[str], optional: Sequence[str], bare: bool
) -> Layout:
    """With `bare`, a file without a header is taken to start with the required columns."""
    found = [each for view in views if (each := _under_header(view, required, optional))]
    if bare and not found and not _closest_header(views, required):
        found = [each for view in views if (each := _without_header(view, required))]
    if not found:
        raise ValueError(_no_table(name, views, required))
    if found[0].view.sheet and len(found) > 1:
        sheets = " and ".join(repr(each.view.sheet) for each in found[:2])
        raise ValueError(f"{name}: the sheets {sheets} both hold such a table: keep only one")
    best = min(found, key=lambda each: (each.has_header and each.view.separator == " ", each.skip))
    if not best.has_header:
        _check_bare(best)
    return best


def column_name(cell: str) -> str:
    """`X (px)`, `# x` and `x` are one name."""
    plain = unicodedata.normalize("NFKC", cell[:200]).strip("#\ufeff \t")
    return _UNIT.sub("", plain).casefold()


def _under_header(view: View, required: Sequence[str], optional: Sequence[str]) -> Layout | None:
    for index, row in enumerate(view.head):
        names = [column_name(cell) for cell in row if cell != "#" or view.separator != " "]
        if not all(name in names for name in required) or _is_prose(view, index, names):
            continue
        shift = int(_has_row_names(view.head[index + 1 :], len(names)))
        positions = {
            name: names.index(name) + shift for name in (*required, *optional) if name in names
        }
        for name in positions:
            if names.count(name) > 1:
                raise ValueError(f"{view.name}, row {index + 1}: two columns are named {name!r}")
        return Layout(view, index + 1, positions, len(names) + shift)
    return None


def _is_prose(view: View, index: int, names: list[str]) -> bool:
    """A title such as "x and y of the dots" splits on spaces into more cells than the data."""
    below = [len(row) for row in view.head[index + 1 :] if row]
    return view.separator == " " and bool(below) and max(below) < len(names)


def _has_row_names(below: list[Row], width: int) -> bool:
    """R's write.table starts each row with a name, for which the header has no cell."""
    rows = [row for row in below if row]
    firsts = [row[0] for row in rows]
    if not rows or any(len(row) != width + 1 for row in rows) or len(set(firsts)) < len(rows):
        return False
    return _counts_up(firsts) or not any(map(is_number, firsts))


def _counts_up(cells: list[str]) -> bool:
    return any(cells == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def _without_header(view: View, required: Sequence[str]) -> Layout | None:
    count = len(required)
    for index, row in enumerate(view.head):
        start = next((place for place, cell in enumerate(row) if cell), 0)
        if len(row) >= start + count and all(map(is_number, row[start : start + count])):
            positions = {name: start + place for place, name in enumerate(required)}
            return Layout(view, index, positions, len(row), has_header=False)
    return None


def _check_bare(layout: Layout) -> None:
    view, wanted = layout.view, " and ".join(layout.positions)
    for number, row in enumerate(view.head[: layout.skip], start=1):
        cells = [cell for cell in row if cell]
        is_comment = not cells or cells[0].startswith(("# ", "%")) or cells[0] == "#"
        if not is_comment and any(is_number(cell) or is_missing(cell) for cell in cells):
            raise ValueError(
                f"{view.name}, row {number}: {_shown(row)} is neither a title nor numbers for"
                f" {wanted}: correct it, or put a header above the data"
            )
    rows = [row for row in view.head[layout.skip :] if len(row) >= layout.width]
    if layout.width > max(layout.positions.values()) + 1:
        named = any(
            len(row) == layout.width and not row[0].startswith("#")
            for row in view.head[: layout.skip]
        )
        counting = any(
            _counts_up([row[at] for row in rows[:4]]) for at in layout.positions.values()
        )
        if named or (counting and len(rows) > 1):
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
            if count > most and not _is_prose(view, index, row):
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
