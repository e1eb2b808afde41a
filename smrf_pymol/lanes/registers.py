"""The type, and moving its values to and from memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import alloca_once, make_anonymous_struct
from numba.extending import intrinsic, models, register_jitable, register_model
from numpy.typing import NDArray

#: The 21 states, padded to whole vectors.
WIDTH = 24
#: A distance between rows at which no load or store straddles two cache lines.
STRIDE = 32

#: For annotations. Python never sees such a value.
type Lanes = Any

INT, LONG = ir.IntType(32), ir.IntType(64)
_CACHE_LINE = 16
_PARTS = [ir.VectorType(ir.FloatType(), count) for count in (16, 8)]


class LanesType(types.Type):
    """The type as numba knows it."""


LANES = LanesType("smrf_lanes")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ir.LiteralStructType(_PARTS))


def parts(builder: Any, value: Any) -> list[Any]:
    """Emit the two vectors of a value."""
    return [builder.extract_value(value, index) for index in range(len(_PARTS))]


def spread(context: Any, builder: Any, value: Any, kind: Any) -> list[Any]:
    """Emit the two vectors of a value, or of a plain number put in every lane."""
    if kind == LANES:
        return parts(builder, value)
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_PARTS[0](None), number, INT(0))
    return [pick(builder, first, [0] * part.count) for part in _PARTS]


def pick(builder: Any, vector: Any, indices: list[int]) -> Any:
    """Emit a vector of some of another's numbers."""
    mask = ir.VectorType(INT, len(indices))(indices)
    return builder.shuffle_vector(vector, vector, mask)


def addresses(context: Any, builder: Any, signature: Any, args: Any) -> Iterator[Any]:
    """Emit the addresses of the two vectors, given an array and an offset."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    address = builder.gep(data, [args[1]])
    for part in _PARTS:
        yield builder.bitcast(address, part.as_pointer())
        address = builder.gep(address, [INT(part.count)])


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """Read `WIDTH` numbers of a float32 array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        places = addresses(context, builder, signature, args)
        vectors = [builder.load(address, align=4) for address in places]
        return make_anonymous_struct(builder, vectors)

    return LANES(array, types.intp), emit


@intrinsic
def load_twenty(_: Any, array: Any, offset: Any) -> Any:
    """Read 20 numbers of a float64 array; the other lanes are zero."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        vectors = []
        for first, count in (0, 16), (16, 4):
            address = builder.gep(data, [builder.add(args[1], LONG(first))])
            kind = ir.VectorType(ir.DoubleType(), count)
            doubles = builder.load(builder.bitcast(address, kind.as_pointer()), align=8)
            singles = ir.VectorType(ir.FloatType(), count)
            vectors.append(builder.fptrunc(doubles, singles))
        places = ir.VectorType(INT, 8)(list(range(8)))
        vectors[1] = builder.shuffle_vector(vectors[1], vectors[1].type(None), places)
        return make_anonymous_struct(builder, vectors)

    return LANES(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    """Write `WIDTH` numbers."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        places = addresses(context, builder, signature, args)
        for part, address in zip(parts(builder, args[2]), places, strict=True):
            builder.store(part, address, align=4)

    return types.void(array, types.intp, LANES), emit


@intrinsic
def fill(_: Any, number: Any) -> Any:
    """Put one number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = spread(context, builder, args[0], types.float32)
        return make_anonymous_struct(builder, vectors)

    return LANES(types.float32), emit


@intrinsic
def lane(_: Any, value: Any, index: Any) -> Any:
    """Return the number in one lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        slot = alloca_once(builder, args[0].type)
        builder.store(args[0], slot)
        numbers = builder.bitcast(slot, ir.FloatType().as_pointer())
        return builder.load(builder.gep(numbers, [args[1]]))

    return types.float32(LANES, types.intp), emit


@register_jitable
def aligned_rows(rows: int) -> NDArray[np.float32]:
    """Return zeros for `rows` rows of `STRIDE`, starting on a cache line."""
    array = np.zeros(rows * STRIDE + _CACHE_LINE, np.float32)
    skip = -(np.int64(array.ctypes.data) // 4) % _CACHE_LINE
    return array[skip : skip + rows * STRIDE]
