"""A numba value that holds 24 numbers, such as one for each state, in vector registers.

numba vectorises long loops well, but keeps the sums of a 21-step loop in memory. These
intrinsics name the vectors outright. LLVM lowers them to whatever the processor has
(AVX-512, AVX2, SSE or NEON), so there is one kernel for every machine.

The functions work only inside compiled code, on C-contiguous arrays, and do not
check bounds. Offsets count elements from the array's start.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, make_anonymous_struct
from numba.extending import intrinsic, models, register_jitable, register_model
from numpy.typing import NDArray

from .compute import inner

#: The 21 states, padded to whole vectors.
WIDTH = 24
#: A distance between rows at which no load or store straddles two cache lines.
STRIDE = 32

_CACHE_LINE = 16
_LN2 = float(np.log(2))
_BITS_OF_ROOT_HALF = int(np.float32(0.5**0.5).view(np.int32))
_PARTS = [ir.VectorType(ir.FloatType(), count) for count in (16, 8)]
_INT, _LONG = ir.IntType(32), ir.IntType(64)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("smrf_lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ir.LiteralStructType(_PARTS))


def _parts(builder: Any, value: Any) -> list[Any]:
    return [builder.extract_value(value, index) for index in range(len(_PARTS))]


def _addresses(context: Any, builder: Any, signature: Any, args: Any) -> Iterator[Any]:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    address = builder.gep(data, [args[1]])
    for part in _PARTS:
        yield builder.bitcast(address, part.as_pointer())
        address = builder.gep(address, [_INT(part.count)])


def _pick(builder: Any, vector: Any, indices: list[int]) -> Any:
    mask = ir.VectorType(_INT, len(indices))(indices)
    return builder.shuffle_vector(vector, vector, mask)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """Read `WIDTH` numbers."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        addresses = _addresses(context, builder, signature, args)
        parts = [builder.load(address, align=4) for address in addresses]
        return make_anonymous_struct(builder, parts)

    return _lanes(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    """Write `WIDTH` numbers."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        addresses = _addresses(context, builder, signature, args)
        for part, address in zip(_parts(builder, args[2]), addresses, strict=True):
            builder.store(part, address, align=4)

    return types.void(array, types.intp, _lanes), emit


@intrinsic
def fill(_: Any, number: Any) -> Any:
    """Put one number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_PARTS[0](None), args[0], _INT(0))
        parts = [_pick(builder, first, [0] * part.count) for part in _PARTS]
        return make_anonymous_struct(builder, parts)

    return _lanes(types.float32), emit


def _halves_added(builder: Any, left: Any, right: Any, run: int) -> Any:
    """Join two vectors, and add the two halves of every `run` numbers."""
    count = left.type.count + (right.type.count if right is not left else 0)
    halves = [
        builder.shuffle_vector(left, right, ir.VectorType(_INT, len(chosen))(chosen))
        for chosen in (
            [n for n in range(count) if n % run // (run // 2) == half]
            for half in (0, 1)
        )
    ]
    return builder.fadd(*halves)


def _eight_sums(builder: Any, value: Any) -> Any:
    wide, narrow = _parts(builder, value)
    return builder.fadd(_halves_added(builder, wide, wide, 16), narrow)


@intrinsic
def total(_: Any, value: Any) -> Any:
    """Add up the lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = _eight_sums(builder, args[0])
        for run in 8, 4, 2:
            vector = _halves_added(builder, vector, vector, run)
        return builder.extract_element(vector, _INT(0))

    return types.float32(_lanes), emit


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
        address = next(_addresses(context, builder, signature, args))
        builder.store(
            vector, builder.bitcast(address, vector.type.as_pointer()), align=4
        )

    return types.void(array, types.intp, *[_lanes] * 4), emit


def _lane_by_lane(instruction: str) -> Any:
    @intrinsic
    def operation(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            apply = getattr(builder, instruction)
            pairs = zip(_parts(builder, args[0]), _parts(builder, args[1]), strict=True)
            parts = [apply(a, b, flags=("contract",)) for a, b in pairs]
            return make_anonymous_struct(builder, parts)

        return _lanes(_lanes, _lanes), emit

    return operation


add = _lane_by_lane("fadd")
subtract = _lane_by_lane("fsub")
multiply = _lane_by_lane("fmul")


@intrinsic
def minimum(_: Any, left: Any, right: Any) -> Any:
    """Take the smaller number in each lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = zip(_parts(builder, args[0]), _parts(builder, args[1]), strict=True)
        parts = [_either(builder, "<", a, b) for a, b in pairs]
        return make_anonymous_struct(builder, parts)

    return _lanes(_lanes, _lanes), emit


@intrinsic
def root(_: Any, value: Any) -> Any:
    """Take the square root in each lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        parts = []
        for part in _parts(builder, args[0]):
            kind = ir.FunctionType(part.type, [part.type])
            name = f"llvm.sqrt.v{part.type.count}f32"
            parts.append(
                builder.call(get_or_insert_function(builder.module, kind, name), [part])
            )
        return make_anonymous_struct(builder, parts)

    return _lanes(_lanes), emit


@intrinsic
def largest(_: Any, value: Any) -> Any:
    """Return the first lane that holds the largest number. None may be NaN."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide, narrow = _parts(builder, args[0])
        halves = (_pick(builder, wide, list(range(n, n + 8))) for n in (0, 8))
        most = _either(builder, ">", _either(builder, ">", *halves), narrow)
        for step in 4, 2, 1:
            others = _pick(builder, most, [lane ^ step for lane in range(8)])
            most = _either(builder, ">", most, others)
        bits = _LONG(0)
        for part in narrow, wide:
            count = part.type.count
            same = builder.fcmp_ordered("==", part, _pick(builder, most, [0] * count))
            own = builder.zext(builder.bitcast(same, ir.IntType(count)), _LONG)
            bits = builder.or_(builder.shl(bits, _LONG(count)), own)
        return builder.cttz(bits, ir.IntType(1)(0))

    return types.intp(_lanes), emit


@intrinsic
def load_twenty(_: Any, array: Any, offset: Any) -> Any:
    """Read 20 numbers of a float64 array; the other lanes are zero."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        parts = []
        for first, count in (0, 16), (16, 4):
            address = builder.gep(data, [builder.add(args[1], _LONG(first))])
            kind = ir.VectorType(ir.DoubleType(), count)
            doubles = builder.load(builder.bitcast(address, kind.as_pointer()), align=8)
            parts.append(builder.fptrunc(doubles, ir.VectorType(ir.FloatType(), count)))
        places = ir.VectorType(_INT, 8)(list(range(8)))
        parts[1] = builder.shuffle_vector(parts[1], parts[1].type(None), places)
        return make_anonymous_struct(builder, parts)

    return _lanes(array, types.intp), emit


def _either(builder: Any, comparison: str, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


@register_jitable
def aligned_rows(rows: int) -> NDArray[np.float32]:
    """Return zeros for `rows` rows of `STRIDE`, starting on a cache line."""
    array = np.zeros(rows * STRIDE + _CACHE_LINE, np.float32)
    skip = -(np.int64(array.ctypes.data) // 4) % _CACHE_LINE
    return array[skip : skip + rows * STRIDE]


@inner
def exp(x: np.float32) -> np.float32:
    """Return the exponential by arithmetic alone, so that loops over it vectorise."""
    x = min(max(x, np.float32(-80)), np.float32(80))
    power = np.floor(x * np.float32(1 / _LN2) + np.float32(0.5))
    rest = x - power * np.float32(_LN2)
    series = np.float32(1)
    for term in range(7, 0, -1):
        series = np.float32(1) + series * rest * np.float32(1 / term)
    return series * np.int32((np.int32(power) + 127) << 23).view(np.float32)


@inner
def log(x: np.float32) -> np.float32:
    """Return the logarithm by arithmetic alone; NaN unless `x` is above zero."""
    bits = np.float32(x).view(np.int32)
    power = np.int32((bits - _BITS_OF_ROOT_HALF) >> 23)
    mantissa = np.int32(bits - (power << 23)).view(np.float32)
    ratio = (mantissa - np.float32(1)) / (mantissa + np.float32(1))
    series = np.float32(0)
    for term in range(9, 0, -2):
        series = series * ratio * ratio + np.float32(2 / term)
    result = series * ratio + np.float32(power) * np.float32(_LN2)
    return result if x > 0 else np.float32(np.nan)
