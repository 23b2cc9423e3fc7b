"""Objects that Python and compiled code share.

A subclass of `State` declares its compiled fields with class-level annotations: `int`, `float`, `bool`,
an array type from `arrays`, another state, `tuple[SomeState, ...]`, or a settings class. Other attributes
are for Python alone. Compiled code passes a state as one pointer, reads and writes its numbers, and calls
any of its methods. It cannot allocate, and it neither checks indices nor counts negative ones from the end.
Of settings it sees the keys and properties that are annotated as `int`, `float` or `bool`.
"""

import functools
import inspect
import threading
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Self, cast

import numpy as np
from pydantic import BaseModel

from animat.files.errors import InputError
from animat.jit.ahead import KERNELS
from animat.jit.arrays import ints
from animat.jit.compiler import PLAIN_PYTHON, Function, entry, name_of
from animat.jit.fields import Field, Mirror, Number, field_for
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


def exclusive(method: Function) -> Function:
    """Mark a method that must not run while another thread steps, as it moves memory that kernels use."""

    @functools.wraps(method)
    def guarded(self: Any, *arguments: Any, **keywords: Any) -> Any:
        if not self.lock.acquire(blocking=False):
            raise InputError(f"{method.__name__.strip('_')}() cannot run while another thread is stepping")
        try:
            return method(self, *arguments, **keywords)
        finally:
            self.lock.release()

    return cast(Function, guarded)


Bound = float | Callable[[Any], float]


class _Bounds(NamedTuple):
    low: Bound
    high: Bound


def bounded(low: Bound, high: Bound) -> Any:
    """What a snapshot may put in a field, as in `row: int = bounded(0, lambda self: self.rows - 1)`."""
    return _Bounds(low, high)


class State:
    # What a snapshot keeps, beside what the base classes list: the numbers and arrays that a run changes,
    # and the parts that this one owns.
    saved: ClassVar[tuple[str, ...]] = ()

    _saved: ClassVar[dict[str, Field]] = {}
    _fields: ClassVar[dict[str, Field]] = {}
    _bounds: ClassVar[dict[str, _Bounds]] = {}
    _virtuals: ClassVar[dict[str, int]] = {}
    _methods: ClassVar[dict[str, Any]] = {}
    _size: ClassVar[int] = 1  # slot 0 holds the Python object, for overrides in plain Python
    _numba_type_: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        cls._fields, cls._virtuals, cls._methods = dict(cls._fields), dict(cls._virtuals), dict(cls._methods)
        cls._methods.update({name: f for name, f in vars(cls).items() if inspect.isfunction(f)})
        cls._bounds = cls._bounds | {name: b for name, b in vars(cls).items() if isinstance(b, _Bounds)}
        for name, annotation in inspect.get_annotations(cls, eval_str=True).items():
            if getattr(annotation, "__origin__", None) is not ClassVar:
                cls._fields[name] = field = _field(name, cls._size, annotation)
                cls._size += field.width
                setattr(cls, name, field)
        cls._saved = cls._saved | {name: _saved_field(cls, name) for name in vars(cls).get("saved", ())}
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

    @functools.cached_property
    def lock(self) -> Any:
        """What `exclusive` methods hold. A simulation gives its own to its world and controllers."""
        return threading.RLock()

    def __reduce__(self) -> Any:
        raise TypeError(f"{type(self).__name__} holds addresses, so it cannot be copied or pickled")

    def remember(self) -> Any:
        """What a snapshot must keep beside the saved fields, as JSON data that nothing changes later."""
        return None

    def recall(self, memo: Any) -> None:
        """Take back what `remember` gave, from any later state too. It is called before fields are put."""

    def restored(self) -> None:
        """Check what `bounded` cannot, and rebuild what follows. Its own parts have done so already."""

    def check_bounds(self) -> None:
        for name, bounds in self._bounds.items():
            self.check(name, *(bound(self) if callable(bound) else bound for bound in bounds))

    def check(self, name: str, low: float, high: float) -> None:
        """Raise ValueError unless a field, or all of an array, is from `low` to `high` inclusive."""
        value = getattr(self, name)
        if not np.all((low <= value) & (value <= high)):
            raise ValueError(f"{name} should be from {low:g} to {high:g}")


def _saved_field(owner: type[State], name: str) -> Field:
    """A field, or a property with a setter that gives a number."""
    return owner._fields.get(name) or Number(name, 0, getattr(owner, name).fget.__annotations__["return"])


def _field(name: str, slot: int, annotation: Any) -> Field:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return Mirror(name, slot, annotation, _numbers_of(annotation))
    return field_for(name, slot, annotation)


@functools.cache
def _numbers_of(settings: type[BaseModel]) -> type[State]:
    """A state class with a field for each number that a settings class has."""
    kinds = {name: field.annotation for name, field in settings.model_fields.items()}
    for base in reversed(settings.__mro__[: settings.__mro__.index(BaseModel)]):
        getters = {name: item.fget for name, item in vars(base).items() if isinstance(item, property)}
        kinds |= {name: getter.__annotations__.get("return") for name, getter in getters.items()}
    numbers = {name: kind for name, kind in kinds.items() if kind in (int, float, bool)}
    return type(settings.__name__, (State,), {"__annotations__": numbers, "__module__": settings.__module__})


class _Kernel:
    """Compiles a method on first use, so that a run pays only for the parts that it has."""

    def __init__(self, owner: type[State], method: Callable[..., Any]) -> None:
        self.owner, self.method = owner, method
        KERNELS[name_of(method, owner)] = self

    @property
    def is_virtual(self) -> bool:
        return self.method.__name__ in self.owner._virtuals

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
