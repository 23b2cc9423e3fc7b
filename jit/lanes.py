"""Eight numbers worked on at once: a vector register when compiled, a NumPy array in plain Python.

Arithmetic, comparisons and `& | ^ ~` work lane by lane, and a plain number stands for all eight. The
functions here take plain numbers too, so one formula serves both. Results are the same on any processor.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model

from animat.jit.aliasing import in_array
from animat.jit.compiler import Function, builtin

LANES = 8
Lanes = Any  # eight numbers or, where a function allows it, one

_INDEX = ir.IntType(32)


def padded(count: int) -> int:
    """The least multiple of eight that holds a count."""
    return -(-count // LANES) * LANES


class _LanesType(types.Type):
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"lanes({item})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.item).get_value_type(), LANES))


def _common(*kinds: Any) -> Any:
    """The type in which an operation on these is done."""
    items = {types.unliteral(getattr(kind, "item", kind)) for kind in kinds}
    item = (
        types.float64
        if types.float64 in items
        else types.boolean
        if items == {types.boolean}
        else types.int64
    )
    return _LanesType(item) if any(isinstance(kind, _LanesType) for kind in kinds) else item


def _widen(context: Any, builder: Any, value: Any, kind: Any, common: Any) -> Any:
    if isinstance(kind, _LanesType):
        to_reals = kind.item == types.int64 and common.item == types.float64
        return builder.sitofp(value, context.get_value_type(common)) if to_reals else value
    value = context.cast(builder, value, kind, getattr(common, "item", common))
    if not isinstance(common, _LanesType):
        return value
    first = builder.insert_element(context.get_value_type(common)(ir.Undefined), value, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


def _builtin(
    result: Callable[..., Any], emit: Callable[..., Any], *patterns: Any
) -> Callable[[Function], Function]:
    """Type calls by `result(*types)`, and compile them with `emit(context, builder, signature, values)`."""

    def signature(*kinds: Any) -> Any:
        kind = result(*kinds)
        return None if kind is None else kind(*kinds)

    def register(function: Function) -> Function:
        builtin(function, signature, emit, *patterns)
        return function

    return register


def _lanewise(emit: Callable[..., Any]) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        common = _common(*signature.args)
        widened = [
            _widen(context, builder, value, kind, common) for value, kind in zip(values, signature.args)
        ]
        return emit(builder, *widened)

    return lower


def _is_real(value: Any) -> bool:
    return isinstance(getattr(value.type, "element", value.type), ir.DoubleType)


def _compare(builder: Any, symbol: str, a: Any, b: Any) -> Any:
    return builder.fcmp_ordered(symbol, a, b) if _is_real(a) else builder.icmp_signed(symbol, a, b)


def _operator(function: Any, emit: Callable[..., Any], gives: Any = None) -> None:
    def result(*kinds: Any) -> Any:
        return (gives or _common(*kinds)) if any(isinstance(kind, _LanesType) for kind in kinds) else None

    number = (types.Number, types.Boolean)
    patterns: list[Any] = [(_LanesType,), (_LanesType, _LanesType)]
    patterns += [pair for kind in number for pair in ((_LanesType, kind), (kind, _LanesType))]
    _builtin(result, _lanewise(emit), *patterns)(function)


def _define_operators() -> None:
    arithmetic = {
        "add": "fadd add",
        "sub": "fsub sub",
        "mul": "fmul mul",
        "truediv": "fdiv",
        "neg": "fneg neg",
    }
    for name, names in (arithmetic | {"and_": "and_", "or_": "or_", "xor": "xor", "invert": "not_"}).items():
        choices = names.split()
        _operator(
            getattr(operator, name),
            lambda builder, *values, of=choices: getattr(builder, of[0 if _is_real(values[0]) else -1])(
                *values
            ),
        )
    for name, symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}.items():
        _operator(
            getattr(operator, name),
            lambda builder, a, b, symbol=symbol: _compare(builder, symbol, a, b),
            _LanesType(types.boolean),
        )


_define_operators()


def _pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, values[0])
    start = context.cast(builder, values[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        for index in (start, builder.add(start, start.type(LANES - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    vector = context.get_value_type(_LanesType(kind.dtype))
    return builder.bitcast(builder.gep(array.data, [start]), vector.as_pointer())


def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    lanes = _widen(context, builder, values[2], signature.args[2], _LanesType(signature.args[0].dtype))
    pointer = _pointer(context, builder, signature, values)
    in_array(builder.store(lanes, pointer, align=8), signature.args[0].dtype)
    return context.get_dummy_value()


def _select(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    a, b = (_widen(context, builder, values[i], signature.args[i], signature.return_type) for i in (1, 2))
    return builder.select(values[0], a, b)


def _square_root(builder: Any, value: Any) -> Any:
    name = f"llvm.sqrt.{f'v{LANES}' if isinstance(value.type, ir.VectorType) else ''}f64"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(value.type, [value.type]), name)
    return builder.call(function, [value])


@_builtin(lambda array, _: _LanesType(array.dtype), lambda *call: call[1].load(_pointer(*call), align=8))
def load(array: Any, start: int) -> Lanes:
    """Eight items of a contiguous array of ints or floats, from a flat position."""
    return array.reshape(-1)[start : start + LANES].copy()


@_builtin(lambda *_: types.none, _store)
def store(array: Any, start: int, lanes: Lanes) -> None:
    array.reshape(-1)[start : start + LANES] = lanes


@_builtin(lambda x: _LanesType(_common(x)), lambda c, b, s, v: _widen(c, b, v[0], s.args[0], s.return_type))
def spread(number: Any) -> Lanes:
    return np.full(LANES, number)


@_builtin(
    lambda mask, a, b: _LanesType(_item(a, b)) if isinstance(mask, _LanesType) else _common(a, b), _select
)
def where(mask: Lanes, chosen: Lanes, otherwise: Lanes) -> Lanes:
    return np.where(mask, chosen, otherwise) if np.ndim(mask) else chosen if mask else otherwise


def _item(*kinds: Any) -> Any:
    common = _common(*kinds)
    return getattr(common, "item", common)


@_builtin(_common, _lanewise(lambda builder, a, b: builder.select(_compare(builder, "<", a, b), a, b)))
def minimum(a: Lanes, b: Lanes) -> Lanes:
    return where(a < b, a, b)


@_builtin(_common, _lanewise(lambda builder, a, b: builder.select(_compare(builder, ">", a, b), a, b)))
def maximum(a: Lanes, b: Lanes) -> Lanes:
    return where(a > b, a, b)


@_builtin(_common, _lanewise(_square_root))
def sqrt(lanes: Lanes) -> Lanes:
    return np.sqrt(lanes)


@_builtin(
    lambda _: types.int64,
    _lanewise(lambda builder, mask: builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))),
)
def true_lanes(mask: Lanes) -> int:
    """A comparison's result as the low eight bits of a word."""
    return int(np.packbits(mask, bitorder="little")[0])
