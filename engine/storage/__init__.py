"""What Gapwatch keeps on disk."""
