"""Running under a watcher, while the user changes the scene."""

import json

import pytest
from pymol import CmdException

from smrf_pymol import smrf, smrf_color, smrf_report, smrf_save, smrf_tree
from smrf_pymol.export.text import UNFINISHED
from smrf_pymol.plugin.console import watched
from smrf_pymol.plugin.state import Record


class Cancelled(Exception):
    pass


def cancel():
    raise Cancelled


class Watcher:
    """Does something at the first progress, and when the field has been drawn."""

    def __init__(self, at_start=None, at_field=None):
        self.at_start, self.at_field = [at_start], [at_field]
        self.text, self.draws = [], 0

    def progress(self, stage, done):
        if self.at_start and (action := self.at_start.pop()):
            action()

    def lines(self, *text):
        self.text += text

    def drawn(self):
        self.draws += 1
        if self.at_field and (action := self.at_field.pop()):
            action()


def colours(cmd):
    found = []
    cmd.iterate("3tgi", "add(color)", space={"add": found.append})
    return found


def test_the_field_can_be_used_while_the_hierarchy_runs(trypsin, family):
    seen = []

    def recolour():
        assert Record.find(trypsin, "3tgi").analysis().member is None
        smrf_color("3tgi", "nw", palette="viridis", _self=trypsin)
        seen.extend(colours(trypsin))

    watcher = Watcher(at_field=recolour)
    with watched(watcher):
        smrf("3tgi", family, _self=trypsin)
    assert watcher.draws == 2
    assert colours(trypsin) == seen
    assert smrf_tree(_self=trypsin)
    assert any(line.startswith("Top residues by site") for line in watcher.text)


def test_a_cancelled_search_is_saved_as_unfinished(trypsin, family, tmp_path):
    with watched(Watcher(at_field=cancel)), pytest.raises(Cancelled):
        smrf("3tgi", family, _self=trypsin)
    summary = json.loads(smrf_save(tmp_path, _self=trypsin)[0].read_text())
    assert (summary["options"]["hierarchy"], summary["hierarchy"]) == (True, None)
    assert UNFINISHED in summary["notes"]
    page = smrf_report(tmp_path / "a.html", pictures=0, _self=trypsin)
    assert "hierarchy=0" not in page.read_text("utf-8")
    with pytest.raises(CmdException, match="has not finished"):
        smrf_tree(_self=trypsin)


def test_cancelling_before_the_field_leaves_the_scene(trypsin, family):
    trypsin.select("mine", "resi 57")
    with watched(Watcher(at_start=cancel)), pytest.raises(Cancelled):
        smrf("3tgi", family, _self=trypsin)
    assert trypsin.get_names("all") == ["3tgi", "mine"]
    assert trypsin.get_names("selections", enabled_only=1) == ["mine"]


@pytest.mark.parametrize("when", ["at_start", "at_field"])
@pytest.mark.parametrize("change", ["delete", "reinitialize", "renumber", "replace"])
def test_results_never_land_on_a_changed_object(trypsin, family, when, change):
    def act():
        if change == "renumber":
            trypsin.alter("3tgi", "resv += 1000")
        elif change == "reinitialize":
            trypsin.reinitialize()
        else:
            trypsin.delete("3tgi")
        if change == "replace":
            trypsin.fab("ACDEF", "3tgi")

    with watched(Watcher(**{when: act})), pytest.raises(CmdException, match="edited"):
        smrf("3tgi", family, runs=1, _self=trypsin)


@pytest.mark.parametrize("when", ["at_start", "at_field"])
def test_results_follow_a_renamed_object(trypsin, family, when):
    with watched(Watcher(**{when: lambda: trypsin.set_name("3tgi", "other")})):
        analysis = smrf("3tgi", family, runs=1, _self=trypsin)
    assert analysis.structure.name == "other"
    assert Record.find(trypsin, "other").analysis() is analysis


def test_bounds_and_palettes_change_the_colours(trypsin, analysis):
    looks = set()
    for given in {}, {"palette": "MAGMA"}, {"low": "0.1"}, {"high": 0.2}:
        smrf_color("3tgi", "site", _self=trypsin, **given)
        looks.add(tuple(colours(trypsin)))
    assert len(looks) == 4
    with pytest.raises(CmdException, match="make low the lower"):
        smrf_color("3tgi", "site", low=0.9, _self=trypsin)
