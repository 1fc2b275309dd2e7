"""Sources of samples. All yield the same `Samples`."""
