"""Where a file's bytes come from, how many are accepted, and where remarks on them go."""

import io
import logging
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

MIB = 1 << 20
MAX_BYTES = 1024 * MIB
MAX_ROWS = 30_000_000
MAX_COLUMNS = 1_000
# Tables pack to a hundredth at best.
MAX_PACKING_RATIO = 250

# Is told what a file's author should know, such as which columns were not used.
Notify = Callable[[str], object]
log_notice: Notify = logging.getLogger("analysis.files").warning


@dataclass(frozen=True)
class Limit:
    """The most that a table may hold, unpacked."""

    rows: int = MAX_ROWS
    bytes: int = MAX_BYTES

    def check_rows(self, name: str, rows: int) -> None:
        if rows > self.rows:
            raise ValueError(f"{name} has more than {self.rows:,} rows, which is the limit")


ANY_TABLE = Limit()


@dataclass(frozen=True)
class Upload:
    """A file in memory. Messages call it by `name`.

    An export's names are taken as they are, and its `encoding` is known while it is unedited.
    """

    name: str
    data: bytes = field(repr=False)
    is_exported: bool = False
    encoding: str | None = None


Source = str | os.PathLike[str] | Upload


def name_of(source: Source) -> str:
    return source.name if isinstance(source, Upload) else Path(source).name


def load(source: Source, limit: int = MAX_BYTES) -> Upload:
    if isinstance(source, Upload):
        check_size(source.name, len(source.data), limit)
        return source
    path = Path(source)
    try:
        check_size(path.name, path.stat().st_size, limit)
        with path.open("rb") as file:
            # A pipe has no size to check first.
            return load(Upload(path.name, file.read(None if path.is_file() else limit + 1)), limit)
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(f"{name} holds {size / MIB:,.0f} MiB, and the limit is {limit // MIB:,}")


def check_unpacked(name: str, members: list[zipfile.ZipInfo], limit: int) -> None:
    size = sum(member.file_size for member in members)
    check_size(f"{name}, unpacked,", size, limit)
    if size > max(16 * MIB, MAX_PACKING_RATIO * sum(member.compress_size for member in members)):
        raise ValueError(
            f"{name} unpacks to over {MAX_PACKING_RATIO} times its size, which is the limit"
        )


def open_zip(source: Source) -> zipfile.ZipFile:
    """`zipfile` never unpacks more than a member's stated size, so callers can trust that."""
    with damage_reported(name_of(source), "zip file"):
        return zipfile.ZipFile(io.BytesIO(source.data) if isinstance(source, Upload) else source)


@contextmanager
def damage_reported(name: str, kind: str) -> Iterator[None]:
    """Parsers of packed formats raise nearly anything for a damaged file."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise ValueError(f"{name} is not a readable {kind}: {error}") from None
