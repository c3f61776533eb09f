"""The decorator for compiled loops. Their cache saves time, and so may never cost a result."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that could not be replaced
            super().save_overload(*arguments)


def compiled(function: _Function) -> _Function:
    """Compile on first call, and keep the result on disk wherever numba may write."""
    dispatcher = numba.njit(nogil=True)(function)
    with suppress(RuntimeError):  # the installation and the home folder are both read-only
        dispatcher._cache = _ForgivingCache(function)
    return cast(_Function, dispatcher)
