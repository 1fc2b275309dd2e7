"""Files to clean tables, and back."""
