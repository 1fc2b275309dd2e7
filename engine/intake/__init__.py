"""Sensors' packets in, samples out: one clock, checks, failover, lever arms and accuracy."""
