"""Reading a user's table."""

import pytest

from smrf_pymol.errors import InputError
from smrf_pymol.text_files import read_text


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "table.tsv"
    path.write_bytes(b"a" * 10**6)
    assert len(read_text(path, 1)) == 10**6
    path.write_bytes(b"\xff" * (10**6 + 1))
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        read_text(path, 1)
