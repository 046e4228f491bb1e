"""Where dotlab keeps its data, and how it is reached."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

DATABASE_FILE = "dotlab.sqlite3"


@dataclass(frozen=True)
class Settings:
    """`database_url` names a PostgreSQL database; without it, SQLite files go in `data`."""

    data: Path
    database_url: str | None = None
    proxies: int = 0

    @property
    def url(self) -> URL:
        if not self.database_url:
            return URL.create("sqlite", database=str(self.data.resolve() / DATABASE_FILE))
        try:
            url = make_url(self.database_url)
        except (ArgumentError, ValueError):
            url = URL.create("unreadable")
        if url.get_backend_name() not in ("postgresql", "postgres"):
            raise ValueError(
                "the database URL must look like postgresql://USER:PASSWORD@HOST/NAME; "
                "for SQLite, leave it unset and use --data"
            )
        return url.set(drivername="postgresql+psycopg")
