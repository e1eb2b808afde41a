"""Phrases for messages."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """Return a number with its noun: '1 row', '2 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = 12) -> str:
    """Join names with commas, and count those beyond the first `most`."""
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")
