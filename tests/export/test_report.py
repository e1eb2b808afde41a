"""The report, as a parser and as a browser read it."""

import io
import os
import shutil
import subprocess
import tempfile
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import relatives, sequence_of, snapshot, trypsin_rows, write_fasta
from PIL import Image
from pymol import CmdException

from smrf_pymol import smrf, smrf_edges, smrf_report
from smrf_pymol.export.page import PAGE_MARK, Html, tag
from smrf_pymol.export.report.ruler import Ruler
from smrf_pymol.plugin import report_command


class Page(HTMLParser):
    """A page's tags, its addresses, and the pieces of text in each section."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.addresses, self.sections = set(), [], {"top": []}
        self.feed(text)

    def handle_starttag(self, name, attributes):
        given = dict(attributes)
        self.tags.add(name)
        self.addresses += [given[key] for key in ("src", "href") if key in given]
        if name == "section":
            self.sections[given["id"]] = []

    def handle_data(self, text):
        self.sections[next(reversed(self.sections))].append(text)

    def images(self, kind):
        start = f"data:image/{kind};base64,"
        return [
            b64decode(a[len(start) :]) for a in self.addresses if a.startswith(start)
        ]


@pytest.fixture
def report(trypsin, tmp_path, monkeypatch):
    monkeypatch.setattr(report_command, "_WIDTH", 240)
    monkeypatch.setattr(report_command, "_HEIGHT", 200)

    def write(pictures=0):
        path = smrf_report(tmp_path / "report.html", pictures=pictures, _self=trypsin)
        return Page(path.read_text(encoding="utf-8"))

    return write


def test_only_markup_escapes_escaping():
    found = tag("p", "<b>", Html("<br>"), None, 0, title='"><i>', class_="")
    assert found == '<p title="&quot;&gt;&lt;i&gt;">&lt;b&gt;<br>0</p>'


def test_the_report_gives_the_results_and_the_options(trypsin, family, report):
    analysis = smrf("3tgi", family, hierarchy=0, cutoff=7.5, _self=trypsin)
    smrf_edges(top=0, _self=trypsin)
    scene = snapshot(trypsin)
    page = report(pictures=1)
    assert snapshot(trypsin) == scene
    # The picture of the strongest pairs shows them, whichever edges the user chose.
    pairs = np.asarray(Image.open(io.BytesIO(page.images("png")[1])), dtype=int)
    assert (pairs[:150, :, 2] - pairs[:150, :, 0] > 50).any()
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    assert [png[1:4] for png in page.images("png")] == [b"PNG"] * 2
    plots = [ElementTree.fromstring(svg).tag[-3:] for svg in page.images("svg+xml")]
    assert plots == ["svg"] * 5

    best = analysis.top_nodes("site", 1)[0]
    name = analysis.residue_name(analysis.match.residue_of_node()[best])
    words = page.sections["sites"]
    assert words[words.index(name) + 1] == f"{analysis.node_scores('site')[best]:.2f}"
    assert (
        f"{analysis.pair_z[analysis.ranked_edges()[0]]:.1f}" in page.sections["pairs"]
    )
    methods = " ".join(page.sections["methods"])
    for fact in "cutoff=7.5", "within 7.5 Å", analysis.source.checksum, "Jeong":
        assert fact in methods
    assert "Neuwald" not in methods


def test_a_complex_gets_its_chains_and_warnings(trypsin, tmp_path, report):
    partners = relatives(sequence_of(trypsin, "chain I"), 59)
    rows = map(str.__add__, trypsin_rows()[:60], partners)
    path = write_fasta(tmp_path / "paired.a3m", rows)
    trypsin.remove("chain E and resi 16-20+100-105")
    analysis = smrf("3tgi", path, hierarchy=0, _self=trypsin)
    ruler = Ruler(analysis)
    assert [chains for _, _, chains in ruler.proteins] == [["E"], ["I"]]
    assert (ruler.nodes[0], (ruler.residues < 0).sum()) == (5, 6)
    page = report()
    assert "effective sequences for the" in " ".join(page.sections["top"])
    assert "Between chains" in page.sections["pairs"]


def test_a_large_tree_starts_from_the_lineage(trypsin, family, tmp_path, report):
    clades = (
        f"((row{4 * n + 1},row{4 * n + 2})a{n},(row{4 * n + 3},row{4 * n + 4})b{n})c{n}"
        for n in range(70)
    )
    (tmp_path / "tree.nwk").write_text(f"({','.join(clades)});")
    smrf(
        "3tgi",
        family,
        groups=tmp_path / "tree.nwk",
        min_size=1,
        realign=0,
        _self=trypsin,
    )
    words = report().sections["subgroups"]
    near = " ".join(words[: words.index("The whole tree of 211 nodes")])
    assert "(b0)" in near
    assert "(b1)" not in near
    assert "(b69)" in " ".join(words)


@pytest.mark.parametrize("changed", [0.02, 0.97])
def test_a_peptide_with_hardly_a_family(trypsin, tmp_path, report, changed):
    trypsin.remove("not (chain E and resi 40-64)")
    rows = relatives(sequence_of(trypsin, "all"), 5, changed=changed)
    smrf("3tgi", write_fasta(tmp_path / "few.a3m", rows), _self=trypsin)
    words = report().sections
    assert "effective sequences for the" in " ".join(words["top"])
    assert "They covary" not in words["pairs"]
    assert "The tree" not in words["subgroups"]
    assert not any(word == "nan" for section in words.values() for word in section)


def test_names_stay_text(hostile, hostile_names, report, tmp_path):
    page = report(pictures=1)
    assert "script" not in page.tags
    assert len(page.images("png")) == 3
    assert hostile_names[0] in page.sections["subgroups"]
    text = " ".join(word for words in page.sections.values() for word in words)
    for name in *hostile.member.subgroups.names, hostile.source.name:
        assert name in text
    assert str(tmp_path) not in text


def test_other_pages_are_never_replaced(analysis, trypsin, tmp_path, report):
    (tmp_path / "report.html").write_text(PAGE_MARK)
    assert "sites" in report().sections
    (tmp_path / "report.html").write_text("<p>About smrf_pymol")
    with pytest.raises(CmdException, match="is not from smrf"):
        report()
    with pytest.raises(CmdException, match="needs a page"):
        smrf_report(tmp_path / "report.pdf", _self=trypsin)


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_browser_without_a_network_has_no_complaints(hostile, report, tmp_path):
    def open_page(path):
        flags = "headless disable-gpu disable-quic no-first-run disable-sync dump-dom"
        flags += " disable-background-networking disable-component-update"
        flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
        done = subprocess.run(
            [
                shutil.which("chromium"),
                *(f"--{flag}" for flag in flags.split()),
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--enable-logging=stderr",
                f"--user-data-dir={tempfile.mkdtemp(dir=tmp_path)}",
                path.as_uri(),
            ],
            capture_output=True,
            encoding="utf-8",
            check=True,
            timeout=600,
        )
        # The browser's own pages may write to the console too.
        lines = done.stderr.splitlines()
        own = (line for line in lines if "source: chrome" not in line)
        return Page(done.stdout), any("CONSOLE" in line for line in own)

    written, path = report(), tmp_path / "report.html"
    shown, complained = open_page(path)
    assert not complained
    assert shown.sections["subgroups"] == written.sections["subgroups"]

    # A complaint would be seen, and a script that got in would not run.
    with path.open("a") as stream:
        stream.write("<script>document.body.remove()</script>")
    shown, complained = open_page(path)
    assert complained
    assert "methods" in shown.sections
