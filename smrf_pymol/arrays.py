"""Names for the kinds of array that all parts use."""

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]
Floats = NDArray[np.float32]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]
