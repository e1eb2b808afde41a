"""The hierarchy of subgroups in a superfamily, and their residue patterns."""

from .find import find_hierarchy, hierarchy_of_groups
from .model import Hierarchy, Pattern
from .settings import Settings

__all__ = ["Hierarchy", "Pattern", "Settings", "find_hierarchy", "hierarchy_of_groups"]
