import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.jit.arrays import Floats, Ints, Ints2D, floats, ints
from animat.jit.bits import count_ones, lowest_one, mix, shift_right, without_lowest
from animat.jit.lanes import load, minimum, spread, sqrt, store, true_lanes, where
from animat.jit.portable import cos_sin, exp, log, power
from animat.jit.random import Stream
from animat.jit.snapshot import restore, snapshot
from animat.jit.state import State, kernel, virtual


class Voice(State):
    saved = ("calls",)

    calls: int

    @virtual
    def speak(self, volume: float, twice: bool) -> float:
        raise NotImplementedError


class Compiled(Voice):
    gain: float

    @kernel
    def speak(self, volume: float, twice: bool) -> float:
        self.calls += 1
        return self.gain * volume * (2 if twice else 1)


class Plain(Voice):
    def speak(self, volume, twice):
        if volume < 0:
            raise LookupError("too quiet")
        return volume + 100


class Choir(State):
    saved = ("voices", "table", "stream")

    voices: tuple[Voice, ...]
    heard: Floats
    table: Ints2D
    stream: Stream
    sung: bool

    def __init__(self, *voices):
        self.voices, self.heard, self.table = voices, floats(len(voices)), ints(2, 3)
        self.stream = Stream(1, "choir")

    @kernel
    def sing(self, volume: float) -> None:
        for number, voice in enumerate(self.voices):
            self.heard[number] = voice.speak(volume, True)
        self.table[1, 2] += self.stream.below(1000)
        self.table[0][1] = 7
        self.sung = True


def test_compiled_code_calls_compiled_and_plain_overrides():
    loud = Compiled()
    loud.gain = 3
    choir = Choir(loud, Plain())
    choir.sing(2.0)
    assert choir.heard.tolist() == [12, 102]
    assert (loud.calls, choir.sung, choir.table[0, 1]) == (1, True, 7)


def test_an_exception_in_a_plain_override_reaches_the_caller():
    with pytest.raises(LookupError, match="too quiet"):
        Choir(Plain()).sing(-1.0)


def test_a_field_refuses_the_wrong_kind_of_value():
    with pytest.raises(TypeError, match="dimensions"):
        Choir().table = ints(3)
    with pytest.raises(TypeError, match="expected Voice"):
        Choir(Stream(0, "not a voice"))


def test_a_restored_tree_goes_on_as_the_original():
    original, copy = Choir(Compiled()), Choir(Compiled())
    original.sing(1.0)
    restore(copy, snapshot(original))
    original.sing(1.0)
    copy.sing(1.0)
    assert copy.table.tolist() == original.table.tolist()
    assert copy.voices[0].calls == 2


class Probe(State):
    @kernel
    def words(self, word: int, out: Ints) -> None:
        out[0], out[1], out[2] = count_ones(word), lowest_one(word), without_lowest(word)
        out[3], out[4] = shift_right(word, 7), mix(word)

    @kernel
    def reals(self, x: float, out: Floats) -> None:
        out[0], out[1] = cos_sin(x)
        out[2], out[3], out[4] = log(abs(x) + 1e-9), exp(x), power(x, 5)

    @kernel
    def lanes(self, numbers: Floats, out: Floats) -> int:
        x = load(numbers, 1)
        store(out, 0, where((x > 0) & ~(x > 50), sqrt(x * x + 1) / 2, minimum(-x, spread(3.0))))
        out[8] = where(numbers[0] > 0, sqrt(4.0), minimum(numbers[0], -1))
        return true_lanes(x < 2)

    @kernel
    def draws(self, stream: Stream, out: Floats) -> None:
        for number in range(len(out) // 2):
            out[2 * number], out[2 * number + 1] = stream.normal(), count_ones(stream.mask(0.1))


def both_ways(name, argument, out):
    plain = out.copy()
    assert getattr(Probe(), name)(argument(), out) == Probe._methods[name](None, argument(), plain)
    assert out.tolist() == plain.tolist()
    return out


@given(st.integers(-(2**63), 2**63 - 1))
def test_word_operations_agree_with_plain_python(word):
    both_ways("words", lambda: word, ints(5))


@given(st.floats(-100, 100))
def test_portable_functions_agree_with_the_c_library(x):
    expected = [math.cos(x), math.sin(x), math.log(abs(x) + 1e-9), math.exp(x), x**5]
    assert both_ways("reals", lambda: x, floats(5)) == pytest.approx(expected, rel=1e-13, abs=1e-14)


@given(st.lists(st.floats(-100, 100), min_size=9, max_size=9))
def test_lanes_agree_with_numpy(numbers):
    both_ways("lanes", lambda: np.array(numbers), floats(9))


def test_the_stream_is_splitmix64():
    stream = Stream(0, "any")
    stream.counter = 1234567
    assert [stream.word() % 2**64 for _ in range(2)] == [6457827717110365317, 3203168211198807973]


def test_draws_have_the_right_distributions():
    out = both_ways("draws", lambda: Stream(0, "draws"), floats(10_000))
    assert (out[::2].mean(), out[::2].std()) == pytest.approx((0, 1), abs=0.04)
    assert out[1::2].mean() == pytest.approx(6.4, abs=0.1)
