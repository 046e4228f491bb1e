"""Reaching dotlab's own packages from beside a script that has the name of one.

Python finds a user's analysis.py before our package `analysis`. So for the length of a call, ours
take the place of theirs among the loaded modules, and theirs are then put back.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType

PACKAGES = ("grouping", "analysis", "webapp")
ROOT = Path(__file__).resolve().parents[1]

_ours: dict[str, ModuleType] = {}
_one_at_a_time = threading.RLock()


@contextmanager
def own_packages() -> Iterator[None]:
    with _one_at_a_time:
        shadowed = [name for name in PACKAGES if not _is_ours(name)]
        theirs = _unloaded(shadowed)
        sys.modules.update(
            {name: each for name, each in _ours.items() if name.partition(".")[0] in shadowed}
        )
        try:
            for name in shadowed:
                if name not in sys.modules:
                    _load(name)
            yield
        finally:
            _ours.update(_unloaded(shadowed))
            sys.modules.update(theirs)


def _is_ours(name: str) -> bool:
    spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
    return bool(spec and spec.origin) and Path(spec.origin).resolve().parent == ROOT / name  # type: ignore[union-attr, arg-type]


def _unloaded(packages: list[str]) -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.partition(".")[0] in packages] if packages else []
    return {name: sys.modules.pop(name) for name in names}


def _load(name: str) -> None:
    spec = PathFinder.find_spec(name, [str(ROOT)])
    assert spec is not None and spec.loader is not None
    sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
