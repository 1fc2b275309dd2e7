"""Checks that stand between a feed and everything that trusts its samples."""
