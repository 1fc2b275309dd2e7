"""The default forecaster. It learns as it watches; `docs/methods.md` describes how."""
