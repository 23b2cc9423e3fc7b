"""Teach Numba about states: their fields, their methods, and calls through their virtual slots."""

import functools
import inspect
import operator
from collections.abc import Callable
from typing import Any, get_args

import numba
from llvmlite import ir
from numba.core import cgutils, imputils, types, typing
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, lower_builtin, lower_cast, models, register_model, unbox

from animat.jit.aliasing import in_array, in_slot
from animat.jit.compiler import call_inner, inner
from animat.jit.fields import Array, Number, Part

_SLOT = ir.IntType(64)
NUMBERS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}
_OWNERS: dict[str, Any] = {}  # kept out of the types, which the disk cache pickles


class StateType(types.Type):
    def __init__(self, owner: Any) -> None:
        super().__init__(f"{owner.__module__}.{owner.__qualname__}")
        _OWNERS[self.name] = owner

    @property
    def owner(self) -> Any:
        return _OWNERS[self.name]

    def can_convert_to(self, _: Any, other: Any) -> Any:
        # A subclass's slots begin with those of its base.
        if isinstance(other, StateType) and issubclass(self.owner, other.owner):
            return Conversion.safe
        return None


class FieldArray(types.Array):
    """An array whose indices are never negative, which saves a test on every access."""

    def __init__(self, dtype: Any, ndim: int, layout: str = "C", **options: Any) -> None:
        super().__init__(dtype, ndim, layout, **options | {"name": f"field({dtype}, {ndim}d, {layout})"})


class MethodType(types.Callable):
    """A method bound to a state. Its value is the state's pointer."""

    def __init__(self, state: StateType, method: str) -> None:
        self.state, self.method = state, method
        super().__init__(f"{state}.{method}")

    @property
    def function(self) -> Any:
        return self.state.owner._methods[self.method]

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            raise numba.TypingError(f"{self} takes its arguments by position in compiled code")
        if self.method in self.state.owner._virtuals:
            arguments, result = signature_of(self.function)
        else:
            found = inner(self.function, (self.state, *map(types.unliteral, arguments)), False).signature
            arguments, result = found.args[1:], found.return_type
        return typing.signature(result, *arguments, recvr=self)

    def get_call_signatures(self) -> Any:
        return (), True

    def get_impl_key(self, _: Any) -> Any:
        return MethodType


register_model(StateType)(models.OpaqueModel)
register_model(MethodType)(models.OpaqueModel)
register_model(FieldArray)(models.ArrayModel)


def type_of(annotation: Any, array: Any = types.Array) -> Any:
    if hasattr(annotation, "__metadata__"):
        dtype, dimensions = annotation.__metadata__
        return array(numba.from_dtype(dtype), dimensions, "C")
    if get_args(annotation):
        return array(type_of(get_args(annotation)[0]), 1, "C")
    return NUMBERS[annotation] if annotation in NUMBERS else StateType(annotation)


def signature_of(method: Callable[..., Any]) -> tuple[list[Any], Any]:
    """The types of a method's arguments after `self`, and of its result."""
    annotations = inspect.get_annotations(method, eval_str=True)
    result = type_of(annotations.pop("return"))
    return [type_of(annotation) for annotation in annotations.values()], result


@infer_getattr
class _Attributes(AttributeTemplate):
    key = StateType

    def generic_resolve(self, state: StateType, name: str) -> Any:
        if name in state.owner._fields:
            return type_of(state.owner._fields[name].annotation, FieldArray)
        return MethodType(state, name) if name in state.owner._methods else None


def _slot(builder: Any, state: Any, slot: int, holding: Any = _SLOT) -> Any:
    address = builder.gep(builder.bitcast(state, _SLOT.as_pointer()), [_SLOT(slot)], inbounds=True)
    return builder.bitcast(address, holding.as_pointer())


def _load(builder: Any, state: Any, slot: int, holding: Any = _SLOT) -> Any:
    return in_slot(builder.load(_slot(builder, state, slot, holding)), slot)


@imputils.lower_getattr_generic(StateType)
def _read(context: Any, builder: Any, kind: StateType, state: Any, name: str) -> Any:
    field = kind.owner._fields.get(name)
    if field is None:
        return state
    held = type_of(field.annotation, FieldArray)
    if held is types.boolean:
        return builder.icmp_signed("!=", _load(builder, state, field.slot), _SLOT(0))
    if isinstance(field, Number | Part):
        return _load(builder, state, field.slot, context.get_value_type(held))
    item = context.get_data_type(held.dtype)
    dimensions = field.dimensions if isinstance(field, Array) else 1
    shape = [_load(builder, state, field.slot + 1 + axis) for axis in range(dimensions)]
    strides = [_SLOT(context.get_abi_sizeof(item))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    model = context.data_model_manager[held]
    array = ir.Constant(model.get_value_type(), None)

    def put(name: str, value: Any, *inside: int) -> Any:
        return builder.insert_value(array, value, [model.get_field_position(name), *inside])

    array = put("data", _load(builder, state, field.slot, item.as_pointer()))
    array = put("nitems", functools.reduce(builder.mul, shape))
    array = put("itemsize", strides[-1])
    for axis in range(dimensions):
        array = put("shape", shape[axis], axis)
        array = put("strides", strides[axis], axis)
    return array


@imputils.lower_setattr_generic(StateType)
def _write(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    field = signature.args[0].owner._fields[name]
    if not isinstance(field, Number):
        raise numba.TypingError(f"compiled code can assign only numbers, not {name}")
    held = type_of(field.annotation)
    value = context.cast(builder, arguments[1], signature.args[1], held)
    if held is types.boolean:
        value = builder.zext(value, _SLOT)
    in_slot(builder.store(value, _slot(builder, arguments[0], field.slot, value.type)), field.slot)


@lower_builtin(MethodType, MethodType, types.VarArg(types.Any))
def _call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    bound, result = signature.args[0], signature.return_type
    kinds = (bound.state, *signature.args[1:])
    slot = bound.state.owner._virtuals.get(bound.method)
    if slot is None:
        return call_inner(context, builder, inner(bound.function, kinds, False), arguments)
    function_type = context.call_conv.get_function_type(result, kinds)
    function = builder.load(_slot(builder, arguments[0], slot, function_type.as_pointer()))
    answer = cgutils.alloca_once(builder, context.get_value_type(result))
    with builder.if_else(cgutils.is_null(builder, function), likely=False) as (in_python, compiled):
        with in_python:
            builder.store(_call_python(context, builder, signature, arguments), answer)
        with compiled:
            status, value = context.call_conv.call_function(builder, function, result, kinds, arguments)
            with cgutils.if_unlikely(builder, status.is_error):
                context.call_conv.return_status_propagate(builder, status)
            builder.store(value, answer)
    return builder.load(answer)


def _call_python(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Call an override in plain Python. An exception in it unwinds the compiled callers."""
    api = context.get_python_api(builder)
    lock = api.gil_ensure()
    boxed = [api.from_native_value(kind, value) for kind, value in zip(signature.args[1:], arguments[1:])]
    owner = builder.load(_slot(builder, arguments[0], 0, api.pyobj))
    returned = api.call_method(owner, signature.args[0].method, boxed)
    for value in boxed:
        api.decref(value)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, returned)):
        api.gil_release(lock)
        context.call_conv.return_exc(builder)
    answer = api.to_native_value(signature.return_type, returned).value
    api.decref(returned)
    api.gil_release(lock)
    return answer


@lower_cast(StateType, StateType)
def _upcast(context: Any, builder: Any, source: Any, target: Any, state: Any) -> Any:
    return state


@unbox(StateType)
def _unbox(kind: StateType, state: Any, context: Any) -> Any:
    address = context.pyapi.object_getattr_string(state, "_address")
    pointer = context.pyapi.long_as_voidptr(address)
    context.pyapi.decref(address)
    return NativeValue(pointer)


def _element(context: Any, builder: Any, kinds: Any, array: Any, index: Any) -> Any:
    """The address of an element. Numba's own indexing makes several times as much code."""
    model, several = context.data_model_manager[kinds[0]], isinstance(kinds[1], types.BaseTuple)
    positions = zip(kinds[1], cgutils.unpack_tuple(builder, index)) if several else [(kinds[1], index)]
    offset = None
    for axis, (kind, position) in enumerate(positions):
        position = context.cast(builder, position, kind, types.intp)
        if axis or context.enable_boundscheck:
            length = builder.extract_value(array, [model.get_field_position("shape"), axis])
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, position, length, axis)
        offset = builder.add(builder.mul(offset, length), position) if axis else position
    return builder.gep(builder.extract_value(array, model.get_field_position("data")), [offset])


def _indexing(operation: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, index, *rest = signature.args
        axes = index if isinstance(index, types.BaseTuple) else [index]
        if len(axes) != array.ndim or not all(isinstance(axis, types.Integer) for axis in axes):
            plain = signature.replace(args=(types.Array(array.dtype, array.ndim, array.layout), index, *rest))
            return context.get_function(operation, plain)(builder, arguments)
        address = _element(context, builder, signature.args, *arguments[:2])
        model = context.data_model_manager[array.dtype]
        if not rest:
            return model.from_data(builder, in_array(builder.load(address), array.dtype))
        value = context.cast(builder, arguments[2], rest[0], array.dtype)
        in_array(builder.store(model.as_data(builder, value), address), array.dtype)
        return context.get_dummy_value()

    return lower


for _index in (types.Integer, types.BaseTuple):
    lower_builtin(operator.getitem, FieldArray, _index)(_indexing(operator.getitem))
    lower_builtin(operator.setitem, FieldArray, _index, types.Any)(_indexing(operator.setitem))
