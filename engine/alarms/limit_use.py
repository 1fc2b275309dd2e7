"""What a forecast says about the limits of fenders, hawsers, arms and single motions."""

import numpy as np

LIMITS_DTYPE = np.dtype([("time", "f8")])
