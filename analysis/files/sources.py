"""Where a file's bytes come from, and how many of them are accepted."""

import io
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

MIB = 1 << 20
MAX_BYTES = 1024 * MIB
MAX_ROWS = 30_000_000
MAX_COLUMNS = 1_000


@dataclass(frozen=True)
class Upload:
    """A file in memory. Messages call it by `name`."""

    name: str
    data: bytes = field(repr=False)


Source = str | os.PathLike[str] | Upload


def name_of(source: Source) -> str:
    return source.name if isinstance(source, Upload) else Path(source).name


def load(source: Source) -> Upload:
    if isinstance(source, Upload):
        check_size(source.name, len(source.data))
        return source
    path = Path(source)
    try:
        check_size(path.name, path.stat().st_size)
        with path.open("rb") as file:
            # A pipe has no size to check first.
            return load(Upload(path.name, file.read(None if path.is_file() else MAX_BYTES + 1)))
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None


def check_size(name: str, size: int, limit: int | None = None) -> None:
    limit = limit or MAX_BYTES
    if size > limit:
        raise ValueError(f"{name} holds {size / MIB:,.0f} MiB, and the limit is {limit // MIB:,}")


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
