"""An import from its files to a study, for the command and for the page's job."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from sqlalchemy import select

from analysis.dataset import Dataset
from analysis.files.datasets import Reading, read_dataset, read_package
from analysis.files.packages import Package, open_package
from analysis.files.points import DotLimit
from analysis.files.strays import Strays
from analysis.skips import grid_notices, require_usable_grid
from webapp.accounts.users import find_user
from webapp.definition.looks import MAX_DOTS
from webapp.definition.stimuli import MAX_STUDY_DOTS
from webapp.importing.storing import import_study
from webapp.storage import db
from webapp.storage.models import Study

# An export holds the patterns of all its versions.
EXPORTED_DOTS = 5 * MAX_STUDY_DOTS


@dataclass(frozen=True)
class Incoming:
    """A data set that has been read and checked. `notices` say what was passed over or assumed."""

    dataset: Dataset
    package: Package | None
    file_name: str
    notices: list[str]

    def store(self, slug: str | None, title: str | None, owner: str | None) -> dict[str, Any]:
        user = find_user(owner) if owner else None
        if owner and user is None:
            raise ValueError(f"there is no account {owner!r}")
        title = title or self.dataset.title or self.file_name
        slug = slug or _free_slug(title)
        notices = import_study(slug, title, self.dataset, self.package, user, self.notices)
        return {"slug": slug} | ({"notices": notices} if notices else {})


def read_incoming(
    export: Path | str | None = None,
    stimuli: Path | str | None = None,
    responses: Sequence[Path | str] = (),
    stray_label: str | None = None,
    missing_as_stray: bool = False,
    grid: Sequence[int] | None = None,
) -> Incoming:
    package = open_package(Path(export)) if export else None
    limit = DotLimit(EXPORTED_DOTS if package and package.is_export else MAX_STUDY_DOTS, MAX_DOTS)
    notices: list[str] = []
    reading = Reading(Strays(stray_label, missing_as_stray), limit, notices.append)
    dataset = (
        read_package(package, reading)
        if package
        else read_dataset(stimuli or "", responses, reading=reading)
    )
    if grid:
        dataset = replace(dataset, options=replace(dataset.options, grid=(grid[0], grid[1])))
        require_usable_grid(dataset)
    name = Path(export or responses[0]).resolve().stem
    return Incoming(dataset, package, name, notices + grid_notices(dataset))


def import_upload(slug: str, title: str, owner: str, **files: Any) -> dict[str, Any]:
    """The job."""
    return read_incoming(**files).store(slug, title, owner)


def _free_slug(title: str) -> str:
    unaccented = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", title.casefold()))
    stem = "-".join(re.findall(r"[a-z0-9]+", unaccented))[:50].rstrip("-") or "imported"
    taken = set(db.session.scalars(select(Study.slug)))
    numbered = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(slug for slug in numbered if slug not in taken)
