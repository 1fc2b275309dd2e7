"""Files to clean tables, and results to files."""
