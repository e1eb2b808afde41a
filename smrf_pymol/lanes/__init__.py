"""A numba value that holds 24 numbers, such as one for each state, in vector registers.

numba vectorises long loops well, but keeps the sums of a 21-step loop in memory. These
intrinsics name the vectors outright. LLVM lowers them to whatever the processor has
(AVX-512, AVX2, SSE or NEON), so there is one kernel for every machine.

The operators ``+ - * /`` work lane by lane, in single precision, and take a plain
number on either side. All this works only inside compiled code, on C-contiguous arrays,
and does not check bounds. Offsets count elements from the array's start.
"""

from .arithmetic import exp, log, maximum, minimum, root
from .reductions import largest, store_totals, total
from .registers import (
    STRIDE,
    WIDTH,
    Lanes,
    aligned_rows,
    fill,
    lane,
    load,
    load_twenty,
    store,
)

__all__ = [
    "STRIDE",
    "WIDTH",
    "Lanes",
    "aligned_rows",
    "exp",
    "fill",
    "lane",
    "largest",
    "load",
    "load_twenty",
    "log",
    "maximum",
    "minimum",
    "root",
    "store",
    "store_totals",
    "total",
]
