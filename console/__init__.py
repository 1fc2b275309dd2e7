"""The commands and the Qt views. Nothing is computed here."""
