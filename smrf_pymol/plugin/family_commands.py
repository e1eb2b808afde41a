"""The commands that show the family's hierarchy. Each imports its libraries late."""

from pathlib import Path
from typing import Any

from ..errors import InputError
from . import Cmd
from .calling import command, object_and_path
from .console import Console


@command
def smrf_tree(
    obj: str = "", family: str = "", *, quiet: Any = 1, _self: Cmd = None
) -> list[dict[str, Any]]:
    """
    DESCRIPTION

        Print the family's subgroups with their sizes, support and best pattern
        residues. Stars mark the protein's lineage. Returns the rows of nodes.tsv.

    USAGE

        smrf_tree [ obj [, family ]]

    ARGUMENTS

        obj = an analysed object, or any loaded member of its family
        family = for a member: the analysed object, if there are several
    """
    from ..export import subgroup_tables, subgroup_text
    from .relatives import find_member

    _, member = find_member(_self, obj, family)
    Console(quiet).say(*subgroup_text.tree(member.subgroups, member))
    return subgroup_tables.node_rows(member.subgroups, member)


@command
def smrf_lineage(
    obj: str = "",
    node: Any = None,
    family: str = "",
    *,
    quiet: Any = 1,
    _self: Cmd = None,
) -> list[dict[str, Any]]:
    """
    DESCRIPTION

        Show the residues that define each level of a lineage, each level in its own
        colour and as a named selection. They include what a subgroup conserves in
        insertions of its own. Returns the lineage's rows of patterns.tsv.

    USAGE

        smrf_lineage [ obj ] [, node [, family ]]

    ARGUMENTS

        obj = an analysed object, or any loaded member of its family
        node = a number or name from smrf_tree (default: the protein's own subgroup)
        family = for a member: the analysed object, if there are several

    EXAMPLES

        smrf_lineage 3tgi
        smrf_lineage 3tgi, node=7
        smrf_lineage 4cha, family=3tgi
    """
    from ..export import subgroup_tables, subgroup_text
    from .relatives import find_member, find_node
    from .scene import show_lineage

    record, member = find_member(_self, obj, family)
    levels = show_lineage(_self, record, member, find_node(member, node))
    Console(quiet).say(
        subgroup_text.lineage(member),
        *subgroup_text.levels(member, levels),
    )
    nodes = [level.node for level in levels]
    rows = subgroup_tables.pattern_rows(member.subgroups, member)
    return [row for row in rows if row["node"] in nodes]


@command
def smrf_contrast(
    obj: str | Path = "",
    page: str | Path = "",
    node: Any = None,
    family: str = "",
    *,
    quiet: Any = 1,
    _self: Cmd = None,
) -> Path:
    """
    DESCRIPTION

        Write a web page with a contrast alignment for each level of a lineage: a few
        rows, the pattern's columns, and the commonest residues inside and outside
        the subgroup. Returns its path.

    USAGE

        smrf_contrast [ obj, ] page [, node [, family ]]

    ARGUMENTS

        page = the file to write, ending in .html
        The others are those of smrf_lineage.
    """
    from ..export.contrast import PAGE_MARK, contrast_page
    from ..export.folder import save_file
    from .relatives import find_member, find_node

    obj, path = object_and_path(_self, obj, page)
    if path is None or path.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            "smrf_contrast needs a page, as in: smrf_contrast lineage.html"
        )
    _, member = find_member(_self, obj, family)
    text = contrast_page(member.subgroups, find_node(member, node), member.row, member)
    save_file(path, text, PAGE_MARK)
    Console(quiet).say(f"Wrote {path}")
    return path
