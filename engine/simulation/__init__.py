"""Simulated records of the 15 basin conditions: a turret-moored FLNG, alone or with a carrier alongside."""
