"""What the Bayesian network takes a motion sensor's accuracy to be. The commands import this as they start."""

SENSOR_ACCURACY = 0.02  # one standard deviation, in metres or degrees, unless the user states another
