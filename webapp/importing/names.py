"""A short name for an imported study that was given none."""

import re
import unicodedata
from itertools import count

from sqlalchemy import select

from webapp.storage import db
from webapp.storage.models import Study


def free_slug(title: str) -> str:
    unaccented = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", title.casefold()))
    stem = "-".join(re.findall(r"[a-z0-9]+", unaccented))[:50].rstrip("-") or "imported"
    taken = set(db.session.scalars(select(Study.slug)))
    numbered = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(slug for slug in numbered if slug not in taken)
