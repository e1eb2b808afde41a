"""Read a table or list that a user wrote."""

from pathlib import Path

from .errors import InputError


def read_text(path: Path, most_megabytes: int) -> str:
    """Return the text of a file in UTF-8."""
    try:
        if path.stat().st_size <= most_megabytes * 10**6:
            return path.read_text("utf-8-sig")
        complaint = f"is over the limit of {most_megabytes} MB; give a shorter file"
    except OSError as error:
        complaint = f"cannot be read ({error.strerror}); check the path"
    except UnicodeError:
        complaint = "is not UTF-8 text; in a spreadsheet, save it as CSV UTF-8"
    raise InputError(f"{path.name}: {complaint}")
