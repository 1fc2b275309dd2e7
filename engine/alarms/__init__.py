"""Alarm conditions, and what the operator has done about them."""
