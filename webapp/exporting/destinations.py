"""Where an export goes: a folder or a zip stream. Neither looks whole until it is."""

import fcntl
import hashlib
import io
import os
import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from analysis.files.packages import DESCRIPTOR, open_package

STAGING = ".unfinished-export"
# A reader takes a folder for a data set if it has one of these, so they come last and go first.
LANDMARKS = ("stimuli.csv", DESCRIPTOR)


class _Stream(io.RawIOBase):
    """Counts and digests what it passes on. It cannot seek, so a zip is the same everywhere."""

    def __init__(self, target: IO[bytes], digest: Any = None) -> None:
        self.target: IO[bytes] | None = target
        self.digest, self.size = digest, 0

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.size

    def write(self, data: Any) -> int:
        if self.target:
            self.target.write(data)
        if self.digest:
            self.digest.update(data)
        self.size += len(data)
        return len(data)


@dataclass
class Destination:
    """`written` gives each finished file's size and hash, as a data package lists them."""

    create: Callable[[str], AbstractContextManager[IO[bytes]]]
    written: dict[str, dict[str, Any]] = field(default_factory=dict)

    @contextmanager
    def open(self, path: str) -> Iterator[Any]:
        with self.create(path) as file:
            stream = _Stream(file, hashlib.sha256())
            yield stream
        self.written[path] = {"bytes": stream.size, "hash": f"sha256:{stream.digest.hexdigest()}"}

    def write(self, path: str, text: str) -> None:
        with self.open(path) as file:
            file.write(text.encode())


@contextmanager
def into_zip(file: IO[bytes]) -> Iterator[Destination]:
    """After a failure the zip gets no index, so no program opens it."""
    stream: Any = _Stream(file)
    archive = zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1)

    @contextmanager
    def create(path: str) -> Iterator[IO[bytes]]:
        # Given only a name, `open` dates the member 1980 rather than now.
        with archive.open(path, "w", force_zip64=True) as member:
            yield member
        archive.getinfo(path).external_attr = 0o100644 << 16
        file.flush()

    try:
        yield Destination(create)
    except BaseException:
        stream.target = None
        raise
    finally:
        archive.close()
    file.flush()


@contextmanager
def into_folder(folder: Path) -> Iterator[Destination]:
    """Replace an earlier export in `folder`. Other files there are left alone."""
    is_new, staging = not folder.exists(), folder / STAGING
    folder.mkdir(parents=True, exist_ok=True)

    @contextmanager
    def create(path: str) -> Iterator[IO[bytes]]:
        if (folder / path).exists() and path not in earlier:
            raise ValueError(
                f"{folder / path} is not from an export: move it, or use another --out"
            )
        (staging / path).parent.mkdir(parents=True, exist_ok=True)
        with (staging / path).open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())

    with _locked(folder):
        earlier, destination = _earlier_files(folder), Destination(create)
        try:
            yield destination
            _swap(folder, earlier, list(destination.written))
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            if is_new and not any(folder.iterdir()):
                folder.rmdir()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"another export is writing to {folder}") from None
        except OSError:
            pass  # some network drives have no locks
        yield
    finally:
        os.close(handle)


def _earlier_files(folder: Path) -> list[str]:
    package = open_package(folder)
    return [path for path in package.descriptor.dotlab.files if package.has(path)]


def _swap(folder: Path, old: list[str], new: list[str]) -> None:
    for path in sorted(old, key=lambda path: path not in LANDMARKS):
        (folder / path).unlink(missing_ok=True)
    for parent in {(folder / path).parent for path in old} - {folder}:
        with suppress(OSError):
            parent.rmdir()
    for path in sorted(new, key=lambda path: path in LANDMARKS):
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / STAGING / path).replace(folder / path)
