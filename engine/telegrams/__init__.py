"""Sensors' telegrams: bytes to readings in the engine's signs, and back for simulated traffic."""
