"""How the inner loops are compiled. They take their scratch arrays, which keeps compiling short."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])

# Without its runtime (`_nrt`), Numba counts no references to arrays, and can allocate none.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"contract"},
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


def kernel(function: Function) -> Function:
    """A loop that Python calls. It is compiled on first use, and kept on disk where possible."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable
        compiled.enable_caching()
    return cast(Function, compiled)


def inner(function: Function) -> Function:
    """A function that only kernels of its own module call: Numba's cache watches just one file."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
    return cast(Function, numba.njit(**options)(function))
