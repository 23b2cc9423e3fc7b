"""Functions made of the four operations alone. The C library's differ between processors in the last bit."""

import math

from animat.jit.bits import float_to_word, word_to_float
from animat.jit.compiler import jitable

_HALF_PI = math.pi / 2
_HALF_PI_HEAD, _HALF_PI_TAIL = 1.5707963267341256, 6.077100506506192e-11  # the head times n is exact
_LN_2 = 0.6931471805599453
_ROOT_HALF = float_to_word(math.sqrt(0.5))

# Taylor coefficients, highest power first.
_SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(8)))
_COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in reversed(range(9)))
_ATANH = tuple(1 / (2 * n + 1) for n in reversed(range(10)))
_ARCTANGENT = tuple((-1) ** n / (2 * n + 1) for n in reversed(range(12)))
_EXPONENTIAL = tuple(1 / math.factorial(n) for n in reversed(range(14)))


@jitable
def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


@jitable
def cos_sin(radians: float) -> tuple[float, float]:
    quarter = math.floor(radians * (1 / _HALF_PI) + 0.5)
    rest = radians - quarter * _HALF_PI_HEAD - quarter * _HALF_PI_TAIL
    if radians == quarter * _HALF_PI:  # right angles come out exact
        rest = 0.0
    cos, sin = _polynomial(_COSINE, rest * rest), rest * _polynomial(_SINE, rest * rest)
    if quarter & 1:
        cos, sin = -sin, cos
    return (-cos, -sin) if quarter & 2 else (cos, sin)


@jitable
def atan2(y: float, x: float) -> float:
    """The angle of a vector, from -pi to pi."""
    longer = max(abs(x), abs(y))
    slope = min(abs(x), abs(y)) / longer if longer else 0.0
    for _ in range(2):  # halve the angle, so that the series is short
        slope /= 1 + math.sqrt(1 + slope * slope)
    angle = 4 * slope * _polynomial(_ARCTANGENT, slope * slope)
    if abs(y) > abs(x):
        angle = _HALF_PI - angle
    if x < 0:
        angle = math.pi - angle
    return -angle if y < 0 else angle


@jitable
def log(x: float) -> float:
    """The natural logarithm of a positive, normal number."""
    exponent = (float_to_word(x) - _ROOT_HALF) >> 52
    mantissa = word_to_float(float_to_word(x) - (exponent << 52))
    ratio = (mantissa - 1) / (mantissa + 1)
    return exponent * _LN_2 + 2 * ratio * _polynomial(_ATANH, ratio * ratio)


@jitable
def exp(x: float) -> float:
    x = min(max(x, -700.0), 700.0)
    exponent = math.floor(x / _LN_2 + 0.5)
    return _polynomial(_EXPONENTIAL, x - exponent * _LN_2) * word_to_float((exponent + 1023) << 52)


@jitable
def power(base: float, exponent: int) -> float:
    """A whole, non-negative power, by squaring."""
    result = 1.0
    while exponent:
        if exponent & 1:
            result *= base
        base *= base
        exponent >>= 1
    return result
