"""The errors that a user is meant to read."""


class InputError(ValueError):
    """Input that cannot be used. The message is one line: the cause and the remedy."""


def explain_path_error(error: OSError) -> str:
    """Return one line about a path that the system refuses. Raise any other error."""
    if error.filename is None:
        raise error
    return f"{error.filename}: {error.strerror}; check the path and its permissions."
