"""Objects that Python and compiled code share.

A subclass of `State` declares its compiled fields with class-level annotations: `int`, `float`, `bool`,
an array type from `arrays`, another state, or `tuple[SomeState, ...]`. Other attributes are for Python
alone. Compiled code passes a state as one pointer, reads and writes its numbers, and calls any of its
methods. It cannot allocate, and it neither checks indices nor counts negative ones from the end.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any, ClassVar, Self

from animat.jit.arrays import ints
from animat.jit.compiler import PLAIN_PYTHON, Function, entry
from animat.jit.fields import Field, field_for
from animat.jit.lowering import NUMBERS, StateType, signature_of


def kernel(method: Function) -> Function:
    """Mark a method that is compiled even when Python calls it. Its annotations fix its types."""
    method.is_kernel = True  # type: ignore[attr-defined]
    return method


def virtual(method: Function) -> Function:
    """Mark a method that compiled code looks up on the object, so that subclasses can override it.

    An override marked `@kernel` is a direct call, compiled and cached apart from its caller. Any other
    override runs as plain Python, which is how plug-ins join the loop. It takes and returns only numbers.
    """
    method.is_virtual = True  # type: ignore[attr-defined]
    return method


class State:
    # Fields that checkpoints leave out: scratch space, records, and whatever `recall` rebuilds.
    transient: ClassVar[tuple[str, ...]] = ()

    _fields: ClassVar[dict[str, Field]] = {}
    _virtuals: ClassVar[dict[str, int]] = {}
    _methods: ClassVar[dict[str, Any]] = {}
    _size: ClassVar[int] = 1  # slot 0 holds the Python object, for overrides in plain Python
    _numba_type_: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        cls._fields, cls._virtuals, cls._methods = dict(cls._fields), dict(cls._virtuals), dict(cls._methods)
        cls._methods.update({name: f for name, f in vars(cls).items() if inspect.isfunction(f)})
        for name, annotation in inspect.get_annotations(cls, eval_str=True).items():
            if getattr(annotation, "__origin__", None) is not ClassVar:
                cls._fields[name] = field = field_for(name, cls._size, annotation)
                cls._size += field.width
                setattr(cls, name, field)
        for name, method in cls._methods.items():
            if hasattr(method, "is_virtual") and name not in cls._virtuals:
                cls._virtuals[name] = cls._size
                cls._size += 1
            if hasattr(method, "is_kernel") and name in vars(cls) and not PLAIN_PYTHON:
                setattr(cls, name, _Kernel(cls, method))
        cls._numba_type_ = StateType(cls)

    def __new__(cls, *_: Any, **__: Any) -> Self:
        state = super().__new__(cls)
        block = ints(cls._size)
        block[0] = id(state)
        for name, slot in cls._virtuals.items():
            override = inspect.getattr_static(cls, name)
            if isinstance(override, _Kernel):
                block[slot] = override.address
        vars(state).update(_address=block.ctypes.data, _ints=block.data, _floats=block.view(float).data)
        return state

    def __reduce__(self) -> Any:
        raise TypeError(f"{type(self).__name__} holds addresses, so it cannot be copied or pickled")

    def remember(self) -> Any:
        """What a checkpoint must keep beside the compiled fields, as plain JSON data."""
        return None

    def recall(self, memo: Any) -> None:
        """Take back what `remember` gave. It is called before the compiled fields are restored."""

    def restored(self) -> None:
        """Rebuild transient fields. It is called after the compiled fields are restored."""


class _Kernel:
    """Compiles a method on first use, so that a run pays only for the parts that it has."""

    def __init__(self, owner: type, method: Callable[..., Any]) -> None:
        self.owner, self.method = owner, method

    @functools.cached_property
    def compiled(self) -> Any:
        arguments, result = signature_of(self.method)
        return entry(self.method, self.owner, [StateType(self.owner), *arguments], result)

    @functools.cached_property
    def address(self) -> int:
        (overload,) = self.compiled.overloads.values()
        return int(overload.library.get_pointer_to_function(overload.fndesc.llvm_func_name))

    def __get__(self, state: State | None, owner: type | None = None) -> Any:
        if state is None:
            return self
        (overload,) = self.compiled.overloads.values()
        # Numbers are checked as they are unboxed, so only arrays and states need Numba's slower dispatch.
        direct = set(signature_of(self.method)[0]) <= set(NUMBERS.values())
        bound = functools.partial(overload.entry_point if direct else self.compiled, state)
        if type(state)._methods[self.method.__name__] is self.method:
            vars(state)[self.method.__name__] = bound
        return bound
