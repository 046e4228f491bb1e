"""How the inner loops are compiled. They take their scratch arrays, which keeps compiling short."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"contract"}}


def kernel(function: Function) -> Function:
    """A loop that Python calls. It is compiled on first use, and kept on disk where possible."""
    try:
        return cast(Function, numba.njit(nogil=True, cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder is writable
        return cast(Function, numba.njit(nogil=True, **_OPTIONS)(function))


def inner(function: Function) -> Function:
    """A function that only kernels call. Numba's cache watches just the kernel's own file."""
    return register_jitable(**_OPTIONS)(function)
