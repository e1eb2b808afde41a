"""Echoed commands mean, to PyMOL's parser, exactly what the window did."""

import pymol2
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import smrf_pymol
from smrf_pymol.gui.script import Call
from smrf_pymol.options import unquote

AWKWARD = st.text(" ,;=#$'\"\\/()[]{}\n\té\N{SNOWMAN}a1.-", min_size=1, max_size=8)


@pytest.fixture(scope="module")
def typed():
    """Types a call into PyMOL, and returns the arguments that arrive."""
    arrived = []

    def smrf(obj, alignment, query, quiet=1):
        arrived.append((obj, alignment, query))

    def as_typed(obj, alignment, query):
        smrf(*map(unquote, (obj, alignment, query)))

    def send(*values):
        arrived.clear()
        instance.cmd.do(str(Call(smrf, *values[:2], query=values[2])), echo=0, flush=1)
        return arrived

    with pymol2.PyMOL() as instance, pytest.MonkeyPatch.context() as patch:
        patch.setattr(smrf_pymol, "smrf", smrf)
        instance.cmd.extend("smrf", as_typed)
        yield send


@settings(max_examples=300)
@given(AWKWARD, AWKWARD, AWKWARD)
@example('x and chain ""', "C:\\my files\\", "k=1")
@example("x", "a;delete all", "sp|P1|A")
def test_any_text_arrives_as_it_was(typed, obj, path, query):
    for values in (obj, "b", "c"), ("a", path, "c"), ("a", "b", query):
        assert typed(*values) == [values]


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (["3tgi", "/my files/é.a3m"], "smrf 3tgi, /my files/é.a3m"),
        (["3tgi", "a, b.a3m"], 'smrf 3tgi, "a, b.a3m"'),
        (['m and chain "" and resi \\-1'], 'smrf m and chain "" and resi \\-1'),
        ([], "smrf"),
    ],
)
def test_usual_text_is_echoed_as_a_user_would_type_it(arguments, line):
    assert str(Call(smrf_pymol.smrf, *arguments, query=None)) == line


def test_pymols_own_commands_take_no_quotes(cmd, tmp_path):
    from pymol.exporting import save

    cmd.fragment("ala")
    cmd.do(str(Call(save, tmp_path / "a, b.pdb")), flush=1)
    assert [path.name for path in tmp_path.iterdir()] == ["a, b.pdb"]


@pytest.mark.parametrize("name", ["log.pml", "log.py"])
def test_a_log_imports_the_commands_once(cmd, tmp_path, name):
    cmd.log_open(str(tmp_path / name))
    for _ in range(2):
        Call(smrf_pymol.smrf_color, "3tgi", "nw").log(cmd)
    cmd.log_close()
    first, *rest = (tmp_path / name).read_text().splitlines()
    assert "import smrf_pymol" in first
    assert ["smrf_color 3tgi, nw" in line for line in rest] == [True, True]
