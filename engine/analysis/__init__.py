"""Work on whole records: training, scoring and the ten-minute outlook."""
