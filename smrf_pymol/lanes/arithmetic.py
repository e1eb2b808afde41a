"""Arithmetic, lane by lane."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, make_anonymous_struct
from numba.extending import intrinsic, lower_builtin, type_callable

from .registers import INT, LANES, LanesType, spread

_LN2 = float(np.log(2))
_BITS_OF_ROOT_HALF = int(np.float32(0.5**0.5).view(np.int32))
#: A product and a sum may become one instruction.
_FUSED = ("contract",)


def _on_each_vector(step: Callable[..., Any]) -> Callable[..., Any]:
    """Return an emitter that applies ``step(builder, *vectors)`` to both vectors."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        operands = zip(args, signature.args, strict=True)
        vectors = [spread(context, builder, value, kind) for value, kind in operands]
        results = [step(builder, *each) for each in zip(*vectors, strict=True)]
        return make_anonymous_struct(builder, results)

    return emit


def _define(name: str, instruction: str) -> None:
    """Define an operator, and its form with an equals sign."""

    def result(left: Any, right: Any) -> Any:
        return LANES if LANES in (left, right) else None

    emit = _on_each_vector(
        lambda builder, a, b: getattr(builder, instruction)(a, b, flags=_FUSED)
    )
    for function in getattr(operator, name), getattr(operator, f"i{name}"):
        type_callable(function)(lambda _: result)
        lower_builtin(function, LanesType, LanesType)(emit)
        lower_builtin(function, LanesType, types.Number)(emit)
        lower_builtin(function, types.Number, LanesType)(emit)


_define("add", "fadd")
_define("sub", "fsub")
_define("mul", "fmul")
_define("truediv", "fdiv")


def larger(builder: Any, a: Any, b: Any) -> Any:
    """Emit the larger numbers of two vectors."""
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _smaller(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@intrinsic
def maximum(_: Any, left: Any, right: Any) -> Any:
    """Take the larger number in each lane."""
    return LANES(left, right), _on_each_vector(larger)


@intrinsic
def minimum(_: Any, left: Any, right: Any) -> Any:
    """Take the smaller number in each lane."""
    return LANES(left, right), _on_each_vector(_smaller)


@intrinsic
def root(_: Any, value: Any) -> Any:
    """Take the square root in each lane."""

    def step(builder: Any, vector: Any) -> Any:
        kind = ir.FunctionType(vector.type, [vector.type])
        name = f"llvm.sqrt.v{vector.type.count}f32"
        function = get_or_insert_function(builder.module, kind, name)
        return builder.call(function, [vector])

    return LANES(LANES), _on_each_vector(step)


def _times_plus(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return builder.fadd(builder.fmul(a, b, flags=_FUSED), c, flags=_FUSED)


def _series(builder: Any, x: Any, terms: list[float]) -> Any:
    """Emit a polynomial, given its highest term first."""
    value = x.type(terms[0])
    for term in terms[1:]:
        value = _times_plus(builder, value, x, x.type(term))
    return value


def _logarithm(builder: Any, x: Any) -> Any:
    """Emit the exponent's share of a logarithm, plus a series in the mantissa."""
    real = x.type
    whole = ir.VectorType(INT, real.count) if isinstance(real, ir.VectorType) else INT
    bits = builder.bitcast(x, whole)
    power = builder.ashr(builder.sub(bits, whole(_BITS_OF_ROOT_HALF)), whole(23))
    mantissa = builder.bitcast(builder.sub(bits, builder.shl(power, whole(23))), real)
    ratio = builder.fdiv(
        builder.fsub(mantissa, real(1.0)), builder.fadd(mantissa, real(1.0))
    )
    series = _series(builder, builder.fmul(ratio, ratio), [2 / 7, 2 / 5, 2 / 3, 2.0])
    octaves = builder.fmul(builder.sitofp(power, real), real(_LN2))
    result = _times_plus(builder, series, ratio, octaves)
    return builder.select(builder.fcmp_ordered(">", x, real(0.0)), result, real(np.nan))


@intrinsic
def log(_: Any, value: Any) -> Any:
    """Take the logarithm in each lane; NaN unless the number is above zero.

    It takes a plain float32 too, and then lets a loop vectorise.
    """
    if value == LANES:
        return LANES(LANES), _on_each_vector(_logarithm)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _logarithm(builder, args[0])

    return types.float32(types.float32), emit


@intrinsic
def exp(_: Any, value: Any) -> Any:
    """Take the exponential in each lane, of a number clipped to between -80 and 80."""

    def step(builder: Any, x: Any) -> Any:
        real, whole = x.type, ir.VectorType(INT, x.type.count)
        x = _smaller(builder, real(80.0), larger(builder, real(-80.0), x))
        # Truncation rounds down, as the exponent's bias makes the number positive.
        biased = builder.fptosi(_series(builder, x, [1 / _LN2, 127.5]), whole)
        power = builder.sitofp(builder.sub(biased, whole(127)), real)
        rest = _times_plus(builder, power, real(-_LN2), x)
        terms = [1 / math.factorial(n) for n in range(7, -1, -1)]
        scale = builder.bitcast(builder.shl(biased, whole(23)), real)
        return builder.fmul(_series(builder, rest, terms), scale)

    return LANES(LANES), _on_each_vector(step)
