"""Where the two hulls are, one from the other: relative pose, gap and mooring."""
