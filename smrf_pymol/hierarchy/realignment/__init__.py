"""The hierarchical alignment, and the hierarchical HMM that is built on it.

Each node has columns of its own, and a template that maps them to its parent's. The
root's columns are the `Hierarchy`'s.
"""

from .descent import align_hierarchy
from .hmm import HierarchicalHmm
from .model import HierarchicalAlignment

__all__ = ["HierarchicalAlignment", "HierarchicalHmm", "align_hierarchy"]
