"""Work on whole records: training, scoring and the ten-minute outlook."""

BLOCK_S = 600.0  # the outlook's block; here, so that the window can know it without importing pandas
