"""The import dialog: how to take a file that is no clean table."""
