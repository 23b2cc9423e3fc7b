"""Operations on 64-bit words that give the same answer compiled and in plain Python."""

import struct
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types

from animat.jit.compiler import Function, builtin, jitable

WORD = 64
_MASK = (1 << WORD) - 1
_FALSE = ir.IntType(1)(0)


def _instruction(signature: Any, emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Compile calls of the decorated function to what `emit(builder, *arguments)` builds."""

    def register(function: Function) -> Function:
        builtin(function, lambda *_: signature, lambda _, builder, __, values: emit(builder, *values))
        return function

    return register


_UNARY, _BINARY = types.int64(types.int64), types.int64(types.int64, types.int64)


def signed(number: int) -> int:
    """The low 64 bits of a Python integer, as a word."""
    return ((number + (1 << 63)) & _MASK) - (1 << 63)


@_instruction(_BINARY, lambda builder, a, b: builder.add(a, b))
def wrapping_add(a: int, b: int) -> int:
    return signed(int(a) + int(b))


@_instruction(_BINARY, lambda builder, a, b: builder.mul(a, b))
def wrapping_multiply(a: int, b: int) -> int:
    return signed(int(a) * int(b))


@_instruction(_BINARY, lambda builder, word, places: builder.shl(word, places))
def shift_left(word: int, places: int) -> int:
    return signed(int(word) << int(places))


@_instruction(_BINARY, lambda builder, word, places: builder.lshr(word, places))
def shift_right(word: int, places: int) -> int:
    """Shift zeros in from the top."""
    return signed((int(word) & _MASK) >> int(places))


@_instruction(_UNARY, lambda builder, word: builder.ctpop(word))
def count_ones(word: int) -> int:
    return (int(word) & _MASK).bit_count()


@_instruction(_UNARY, lambda builder, word: builder.cttz(word, _FALSE))
def lowest_one(word: int) -> int:
    """The position of the lowest set bit, or 64 if there is none."""
    return (int(word) & -int(word)).bit_length() - 1 if word else WORD


@_instruction(types.int64(types.float64), lambda builder, number: builder.bitcast(number, ir.IntType(64)))
def float_to_word(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


@_instruction(types.float64(types.int64), lambda builder, word: builder.bitcast(word, ir.DoubleType()))
def word_to_float(word: int) -> float:
    return float(struct.unpack("d", struct.pack("q", word))[0])


@jitable
def without_lowest(word: int) -> int:
    return word & wrapping_add(word, -1)


@jitable
def bit(position: int) -> int:
    """The mask of a position within its word, which is number `position >> 6`."""
    return shift_left(1, position & 63)


@jitable
def mix(word: int) -> int:
    """SplitMix64's finaliser: each bit of the word changes half the bits of the result."""
    word = wrapping_multiply(word ^ shift_right(word, 30), -4658895280553007687)
    word = wrapping_multiply(word ^ shift_right(word, 27), -7723592293110705685)
    return word ^ shift_right(word, 31)
