"""The Analysis tab. A view describes a `Sheet`, which one painter draws on the screen and into files."""
