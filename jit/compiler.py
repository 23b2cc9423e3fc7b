"""Compile functions with Numba, and cache them under a name that changes with their sources."""

import functools
import hashlib
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

PLAIN_PYTHON = bool(numba.config.DISABLE_JIT)

# Without the runtime nothing is allocated or reference-counted; division by zero gives inf, as in NumPy.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INNER_OPTIONS = OPTIONS | {"no_cpython_wrapper": True}

_IMPORT = re.compile(rb"^from (animat[\w.]+) import", re.MULTILINE)


def jitable(function: Function) -> Function:
    """Let compiled code call a function. Called from Python, it runs as plain Python."""
    register_jitable(**INNER_OPTIONS, forceinline=True)(function)
    return function


@functools.cache
def inner(method: Callable[..., Any]) -> Any:
    """The compiled form of a method that only compiled code calls."""
    return numba.njit(**INNER_OPTIONS)(method)


def entry(function: Any, owner: type, arguments: Sequence[Any], result: Any) -> Any:
    """The compiled form of a method that Python calls, from the disk cache if it is there."""
    # Numba's cache misses changes in other files, so their hash goes into the cached name.
    named = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    named.__defaults__ = function.__defaults__
    named.__qualname__ = f"{owner.__name__}.{function.__name__}.{_fingerprint(owner.__module__)}"
    dispatcher = numba.njit(nogil=True, **OPTIONS)(named)
    dispatcher._cache = _Cache(named)
    dispatcher.compile(result(*arguments))
    dispatcher.disable_compile()
    return dispatcher


class _Cache(FunctionCache):
    announced = False

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first load its whole library of implementations, which only compiling needs.
        overload = self._load_overload(signature, context)
        if overload is None and not _Cache.announced:
            _Cache.announced = True
            print("Compiling. This takes up to half a minute, the first time only.", file=sys.stderr)
        return overload


@functools.cache
def _source(module: str) -> bytes:
    return Path(str(sys.modules[module].__file__)).read_bytes()


@functools.cache
def _fingerprint(module: str) -> str:
    """A hash of a module and of every module of ours that it imports, however indirectly."""
    modules = [module]
    for name in modules:
        imported = (found.decode() for found in _IMPORT.findall(_source(name)))
        modules.extend(other for other in imported if other not in modules)
    sources = b"".join(_source(name) for name in modules)
    return hashlib.sha256(sources + bytes(bool(numba.config.BOUNDSCHECK))).hexdigest()[:12]
