"""What was saved in any format version opens whole."""

import csv
import gzip
import io
import json
import zipfile

import pytest
from formats.keeping import FOLDER, analyse_fragment, load_fragment

from smrf_pymol import smrf_classify, smrf_lineage, smrf_load
from smrf_pymol.export import stored
from smrf_pymol.export.tables import table_files
from smrf_pymol.plugin.state import Record


def columns(text):
    titles, *rows = csv.reader(io.StringIO(text), delimiter="\t")
    return dict(zip(titles, zip(*rows, strict=True), strict=True))


@pytest.mark.parametrize("suffix", [".smrf", ".pze"])
@pytest.mark.parametrize("version", range(1, stored.FORMAT_VERSION + 1))
def test_a_kept_file_gives_the_tables_that_it_gave_when_written(cmd, version, suffix):
    file = FOLDER / f"version{version}{suffix}"
    if suffix == ".smrf":
        load_fragment(cmd)
        smrf_load(file, _self=cmd)
    else:
        cmd.load(str(file))
    analysis = Record.find(cmd, "fragment").analysis()
    now = dict(table_files(analysis))
    then = json.loads(gzip.decompress(file.with_suffix(".json.gz").read_bytes()))
    for name, text in then.items():
        assert columns(text).items() <= columns(now[name]).items(), name
    assert len(analysis.member.subgroups.hierarchy) > 1
    assert smrf_lineage(_self=cmd)
    assert smrf_classify("fragment", "fragment", _self=cmd)[0]["node"] is not None


def layout(value, path=""):
    if isinstance(value, dict):
        return {p for key, item in value.items() for p in layout(item, f"{path}/{key}")}
    if isinstance(value, list):
        return {path}.union(*(layout(item, path) for item in value))
    return {path}


def test_the_layout_changes_only_with_the_version(cmd, tmp_path):
    today = io.BytesIO(stored.to_bytes(analyse_fragment(cmd, tmp_path)))
    layouts = []
    for file in today, FOLDER / f"version{stored.FORMAT_VERSION}.smrf":
        with zipfile.ZipFile(file) as archive:
            layouts.append(layout(json.loads(archive.read(stored.MARK))))
    assert layouts[0] == layouts[1]
