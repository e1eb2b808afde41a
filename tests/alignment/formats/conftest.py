"""Fixtures that read text through a file, as a user's alignment is read."""

import pytest

from smrf_pymol.alignment.formats import read_alignments
from smrf_pymol.errors import InputError


@pytest.fixture(scope="session")
def read_all(tmp_path_factory):
    """A function from a file's content to its alignments."""
    folder = tmp_path_factory.mktemp("alignments")

    def read_all(content, name="input.txt"):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_alignments(path)

    return read_all


@pytest.fixture(scope="session")
def read(read_all):
    """A function from a file's content to its only alignment."""

    def read(*arguments):
        (alignment,) = read_all(*arguments)
        return alignment

    return read


@pytest.fixture(scope="session")
def refusal(read_all):
    """A function from a file's content to the one line that refuses it."""

    def refusal(content):
        with pytest.raises(InputError, match=r"\Ainput\.txt: .*; .*\Z") as caught:
            read_all(content)
        return str(caught.value)

    return refusal
