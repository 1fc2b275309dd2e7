"""The one error that users are meant to see."""


class InputError(Exception):
    """A mistake in what the user gave. Its message is one line that names the cause."""
