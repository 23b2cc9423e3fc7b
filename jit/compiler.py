"""Compile functions with Numba, and cache them under a name that changes with their sources."""

import functools
import hashlib
import pickle
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

import numba
from numba.core import types
from numba.core.caching import FunctionCache
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer, infer_global
from numba.extending import lower_builtin

from animat.jit.ahead import compiled_by_a_helper
from animat.jit.pipeline import Fragment, FragmentCompiler, WholeCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

PLAIN_PYTHON = bool(numba.config.DISABLE_JIT)

# Without the runtime nothing is allocated or reference-counted; division by zero gives inf, as in NumPy.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_IMPORT = re.compile(rb"^from (animat[\w.]+) import", re.MULTILINE)


def builtin(function: Any, typer: Callable[..., Any], emit: Callable[..., Any], *patterns: Any) -> None:
    """Let compiled code call a function, whose signature is `typer(*types)` and whose code `emit` builds."""

    @infer
    class Template(AbstractTemplate):
        key = function

        def generic(self, kinds: Any, keywords: Any) -> Any:
            return None if keywords else typer(*kinds)

    infer_global(function, types.Function(Template))
    for pattern in patterns or [(types.VarArg(types.Any),)]:
        lower_builtin(function, *pattern)(emit)


def jitable(function: Function) -> Function:
    """Let compiled code call a function. Called from Python, it runs as plain Python."""
    builtin(
        function,
        lambda *kinds: inner(function, tuple(map(types.unliteral, kinds)), True).signature,
        lambda context, builder, call, values: call_inner(
            context, builder, inner(function, call.args, True), values
        ),
    )
    return function


@functools.cache
def inner(function: Callable[..., Any], arguments: tuple[Any, ...], inline: bool) -> Any:
    """A function that only compiled code calls, taken as far as LLVM's intermediate form."""
    flags, target = Flags(), cpu_target.target_context
    cpu_target.options.parse_as_flags(flags, _OPTIONS | {"nopython": True, "forceinline": inline})
    flags.no_compile = flags.no_cpython_wrapper = True
    fragment = Fragment(target.codegen(), function.__qualname__)
    typing = cpu_target.typing_context
    return compile_extra(typing, target, function, arguments, None, flags, {}, fragment, FragmentCompiler)


def call_inner(context: Any, builder: Any, compiled: Any, values: Any) -> Any:
    context.add_linking_libs([compiled.library])
    return context.call_internal(builder, compiled.fndesc, compiled.signature, values)


def name_of(function: Any, owner: type) -> str:
    return f"{owner.__module__}-{owner.__name__}.{function.__name__}"


def entry(function: Any, owner: type, arguments: Sequence[Any], result: Any) -> Any:
    """The compiled form of a method that Python calls, from the disk cache if it is there."""
    # Numba's cache misses changes in other files, so their hash goes into the cached name.
    named = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    named.__defaults__ = function.__defaults__
    named.__qualname__ = f"{owner.__name__}.{function.__name__}.{_fingerprint(owner.__module__)}"
    dispatcher = numba.njit(nogil=True, pipeline_class=WholeCompiler, **_OPTIONS)(named)
    try:
        dispatcher._cache = _Cache(named, name_of(function, owner))
    except RuntimeError:  # Numba found no folder that it can write in
        _announce("Compiling, as on every run: no folder can keep the result. Set NUMBA_CACHE_DIR.")
    dispatcher.compile(result(*arguments))
    dispatcher.disable_compile()
    return dispatcher


class _Cache(FunctionCache):
    """The cache only saves time, so a damaged file is a miss, and a full disk is no error."""

    def __init__(self, function: Any, kernel: str) -> None:
        super().__init__(function)
        self.kernel = kernel

    def load_overload(self, signature: Any, context: Any) -> Any:
        if overload := self._load(signature, context):
            return overload
        _announce("Compiling. This takes some seconds, the first time only.")
        return self._load(signature, context) if compiled_by_a_helper(self.kernel) else None

    def _load(self, signature: Any, context: Any) -> Any:
        try:
            # Numba would first load its whole library of implementations, which only compiling needs.
            return self._load_overload(signature, context)
        except Exception:  # unpickling can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(signature, compiled)


@functools.cache
def _announce(text: str) -> None:
    print(text, file=sys.stderr)


@functools.cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """The hash of a module's source, and the modules of ours that it imports."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    return hashlib.sha256(source).digest(), [found.decode() for found in _IMPORT.findall(source)]


@functools.cache
def _fingerprint(module: str) -> str:
    """A hash of a module and of every module of ours that it imports, however indirectly."""
    modules = [module]
    for name in modules:
        modules.extend(other for other in _read(name)[1] if other not in modules)
    hashes = b"".join(_read(name)[0] for name in modules)
    return hashlib.sha256(hashes + bytes(bool(numba.config.BOUNDSCHECK))).hexdigest()[:12]
