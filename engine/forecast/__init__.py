"""Forecasters, the parts that they share, and band calibration."""
