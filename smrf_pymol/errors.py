"""The errors that a user is meant to read."""


class InputError(ValueError):
    """Input that cannot be used. The message is one line: the cause and the remedy."""
