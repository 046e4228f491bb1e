"""An export as a folder or a zip file: its descriptor, and its tables by name."""

import hashlib
import io
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import Annotated, Any
from zipfile import ZipFile, ZipInfo

import msgspec

from analysis.files.sources import (
    MAX_BYTES,
    MIB,
    Source,
    Upload,
    check_size,
    check_unpacked,
    damage_reported,
    name_of,
    open_zip,
)
from grouping import Options

DESCRIPTOR = "datapackage.json"
MAX_DESCRIPTOR_BYTES = 64 * MIB
MAX_STREAMED_BYTES = 16_384 * MIB
MAX_LINE_BYTES = 16 * MIB

_Side = Annotated[int, msgspec.Meta(gt=0)]


class Resource(msgspec.Struct):
    name: str
    path: str
    hash: str = ""


class StudyFacts(msgspec.Struct):
    """What the descriptor's `dotlab` property says of the study."""

    version: str = ""
    files: list[str] = []
    grid: tuple[_Side, _Side] | None = None
    parameters: dict[str, dict[str, Any]] = {}
    planned_models: list[str] = []
    weights: dict[str, Any] | None = None  # cohesion's, in exports of release 0.1.0


class Descriptor(msgspec.Struct):
    title: str = ""
    resources: list[Resource] = []
    dotlab: StudyFacts = msgspec.field(default_factory=StudyFacts)


@dataclass
class Package:
    """`root` is the export's folder: on disk, or inside `archive`."""

    name: str
    root: Path | PurePosixPath
    archive: ZipFile | None = None

    @cached_property
    def descriptor(self) -> Descriptor:
        """A folder that only has the tables gets an empty one."""
        if not self.has(DESCRIPTOR):
            return Descriptor()
        data = self._bytes(DESCRIPTOR, MAX_DESCRIPTOR_BYTES)
        try:
            return msgspec.convert(json.loads(data), Descriptor)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{DESCRIPTOR} is damaged: export the study again ({error})") from None

    @property
    def is_export(self) -> bool:
        """Whether dotlab wrote it."""
        return bool(self.descriptor.dotlab.version)

    @property
    def options(self) -> Options:
        facts = self.descriptor.dotlab
        return Options(
            facts.grid, {"cohesion": facts.weights} if facts.weights else facts.parameters
        )

    def path_of(self, table: str) -> str | None:
        """Where a table is, if the export has it. One that is listed must be there."""
        for resource in self.descriptor.resources:
            if resource.name == table:
                if not self.has(resource.path):
                    raise ValueError(f"{self.name} is incomplete: {resource.path!r} is missing")
                return resource.path
        return f"{table}.csv" if self.has(f"{table}.csv") else None

    def table(self, name: str) -> Upload | None:
        path = self.path_of(name)
        return None if path is None else self.read(path)

    def has(self, path: str) -> bool:
        if PurePosixPath(path).is_absolute() or ".." in PurePosixPath(path).parts:
            return False
        if self.archive:
            return str(self.root / path) in self.archive.namelist()
        return Path(self.root, path).is_file()

    def read(self, path: str, limit: int = MAX_BYTES) -> Upload:
        data = self._bytes(path, limit)
        hashes = {each.hash for each in self.descriptor.resources if self.is_export}
        is_unedited = bool(hashes) and f"sha256:{hashlib.sha256(data).hexdigest()}" in hashes
        return Upload(path, data, self.is_export, "utf-8-sig" if is_unedited else None)

    def lines(self, path: str) -> Iterator[bytes]:
        """For a file that is too large to hold. An overlong line comes in pieces."""
        check_size(path, self._member(path).file_size, MAX_STREAMED_BYTES)
        with damage_reported(self.name, "export"), self._open(path) as file:
            yield from iter(partial(io.BufferedReader(file, MIB).readline, MAX_LINE_BYTES), b"")

    def _bytes(self, path: str, limit: int) -> bytes:
        member = self._member(path)
        check_unpacked(path, [member], limit)
        with damage_reported(self.name, "export"), self._open(path) as file:
            data: bytes = file.read(member.file_size)
        return data

    def _member(self, path: str) -> ZipInfo:
        """A file in a folder counts as one that was not packed."""
        if self.archive:
            return self.archive.getinfo(str(self.root / path))
        member = ZipInfo(path)
        member.file_size = member.compress_size = Path(self.root, path).stat().st_size
        return member

    def _open(self, path: str) -> Any:
        if self.archive:
            return self.archive.open(str(self.root / path))
        return Path(self.root, path).open("rb")


def as_exported(source: Source) -> Source:
    """A table that lies in an export's folder is read as part of it."""
    if isinstance(source, Upload):
        return source
    package, name = Package(str(source), Path(source).parent), Path(source).name
    with suppress(ValueError):  # someone else's descriptor
        if name in package.descriptor.dotlab.files and package.has(name):
            return package.read(name)
    return source


def open_package(source: Source) -> Package:
    if not isinstance(source, Upload) and Path(source).is_dir():
        return Package(str(source), Path(source))
    archive = open_zip(source)
    name = name_of(source)
    paths = [PurePosixPath(member) for member in archive.namelist()]
    for landmark in (DESCRIPTOR, "stimuli.csv"):
        roots = {path.parent for path in paths if path.name == landmark}
        if len(roots) > 1:
            raise ValueError(f"{name} holds {len(roots)} data sets: zip one at a time")
        if roots:
            return Package(name, roots.pop(), archive)
    return Package(name, PurePosixPath(), archive)
