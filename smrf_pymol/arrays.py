"""Names for the kinds of array that all parts use."""

import numpy as np
from numpy.typing import NDArray

type Table = NDArray[np.float64]
type Floats = NDArray[np.float32]
type Indices = NDArray[np.int64]
type Mask = NDArray[np.bool_]
