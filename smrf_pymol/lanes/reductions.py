"""Sums and maxima across the lanes."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from .arithmetic import larger
from .registers import INT, LANES, LONG, addresses, parts, pick


def _halves_added(builder: Any, left: Any, right: Any, run: int) -> Any:
    """Join two vectors, and add the two halves of every `run` numbers."""
    count = left.type.count + (right.type.count if right is not left else 0)
    halves = [
        builder.shuffle_vector(left, right, ir.VectorType(INT, len(chosen))(chosen))
        for chosen in (
            [n for n in range(count) if n % run // (run // 2) == half]
            for half in (0, 1)
        )
    ]
    return builder.fadd(*halves)


def _eight_sums(builder: Any, value: Any) -> Any:
    wide, narrow = parts(builder, value)
    return builder.fadd(_halves_added(builder, wide, wide, 16), narrow)


@intrinsic
def total(_: Any, value: Any) -> Any:
    """Add up the lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = _eight_sums(builder, args[0])
        for run in 8, 4, 2:
            vector = _halves_added(builder, vector, vector, run)
        return builder.extract_element(vector, INT(0))

    return types.float32(LANES), emit


@intrinsic
def store_totals(
    _: Any, array: Any, offset: Any, a: Any, b: Any, c: Any, d: Any
) -> Any:
    """Write the `total` of four values, for the price of about two."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        a, b, c, d = (_eight_sums(builder, value) for value in args[2:])
        pairs = _halves_added(builder, a, b, 8), _halves_added(builder, c, d, 8)
        vector = _halves_added(builder, *pairs, 4)
        vector = _halves_added(builder, vector, vector, 2)
        address = next(addresses(context, builder, signature, args))
        builder.store(
            vector, builder.bitcast(address, vector.type.as_pointer()), align=4
        )

    return types.void(array, types.intp, *[LANES] * 4), emit


@intrinsic
def largest(_: Any, value: Any) -> Any:
    """Return the first lane that holds the largest number. None may be NaN."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide, narrow = parts(builder, args[0])
        halves = (pick(builder, wide, list(range(n, n + 8))) for n in (0, 8))
        most = larger(builder, larger(builder, *halves), narrow)
        for step in 4, 2, 1:
            others = pick(builder, most, [n ^ step for n in range(8)])
            most = larger(builder, most, others)
        bits = LONG(0)
        for part in narrow, wide:
            count = part.type.count
            same = builder.fcmp_ordered("==", part, pick(builder, most, [0] * count))
            own = builder.zext(builder.bitcast(same, ir.IntType(count)), LONG)
            bits = builder.or_(builder.shl(bits, LONG(count)), own)
        return builder.cttz(bits, ir.IntType(1)(0))

    return types.intp(LANES), emit
