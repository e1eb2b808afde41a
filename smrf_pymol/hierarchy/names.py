"""Names for nodes, from the headers of their members."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ..arrays import Indices
from .model import Hierarchy

#: The most headers that are read for one side of a node.
_MOST_READ = 200
#: The least share of a node's headers that agree, and the most of its background's.
_AGREEING, _ELSEWHERE = 0.6, 0.25
#: The least share of the members that must have a description for those to decide.
_DESCRIBED = 0.2

_TAIL = re.compile(r"(?:^|\s)(?:\w+=|\[|\{).*|,? (?:partial|isoform)\b.*|\(Fragment\)")
_HEDGES = re.compile(
    r"(?i)\b(?:putative|probable|predicted|multispecies|low quality protein)\b:?"
)
_UNINFORMATIVE = re.compile(
    r"(?i).*\b(?:uncharacteri[sz]ed|hypothetical|unnamed|unknown)\b.*|protein|[^a-z]*"
)
#: Database prefixes, accessions, and words that describe nothing.
_NOT_A_NAME = re.compile(
    r"(?i)uniref\d*|.*\d{4}.*|\d+|..?|ref|pdb|emb|dbj|gc[af]|seq\d*|row\d*|and|the|"
    r"protein|domain|containing|family|like|type|subunit|chain|other|else"
)


def node_names(hierarchy: Hierarchy, headers: Sequence[str]) -> tuple[str, ...]:
    """Name each node, or leave its name empty if its members do not agree.

    The name is the description that most of the described members share or, failing
    that, a word of the headers. It must be rare in the rest of the parent's subtree.
    """

    @cache
    def description(row: int) -> tuple[str, ...]:
        text = _TAIL.sub("", "".join(headers[row].split(maxsplit=1)[1:]))
        text = " ".join(_HEDGES.sub("", text).split())
        return () if "|" in text or _UNINFORMATIVE.fullmatch(text) else (text,)

    @cache
    def words(row: int) -> tuple[str, ...]:
        text = _HEDGES.sub("", _TAIL.sub("", headers[row]))
        found = re.findall(r"[^\W_]+", text)[::-1]
        return tuple(
            word
            for word in dict.fromkeys(found)
            if not (_NOT_A_NAME.fullmatch(word) or _UNINFORMATIVE.fullmatch(word))
        )

    order = np.argsort(hierarchy.nodes, kind="stable")
    firsts = np.searchsorted(hierarchy.nodes[order], np.arange(len(hierarchy)))
    lasts = firsts + hierarchy.sizes
    names = []
    for node, parent in enumerate(hierarchy.parents):
        inside = order[firsts[node] : lasts[node]]
        parent = max(parent, 0)
        outside = np.append(
            order[firsts[parent] : firsts[node]], order[lasts[node] : lasts[parent]]
        )
        name = _agreed(description, inside, outside, _DESCRIBED)
        names.append(name or _agreed(words, inside, outside, _AGREEING))
    return tuple(names)


def _agreed(
    terms: Callable[[int], tuple[str, ...]],
    inside: Indices,
    outside: Indices,
    least_with_terms: float,
) -> str:
    """Return the term that best marks the rows inside, if there is one."""
    ours, theirs = (
        [terms(row) for row in rows[:: len(rows) // _MOST_READ + 1].tolist()]
        for rows in (inside, outside)
    )
    if sum(map(bool, ours)) < max(2, least_with_terms * len(ours)):
        return ""
    here, there = _shares(ours), _shares(theirs)
    leads = {
        term: share - there.get(term, 0)
        for term, share in here.items()
        if share >= _AGREEING and there.get(term, 0) <= _ELSEWHERE
    }
    if not leads:
        return ""
    best = max(leads, key=leads.__getitem__)
    spellings = Counter(term for found in ours for term in found)
    return next(term for term, _ in spellings.most_common() if term.lower() == best)


def _shares(terms: list[tuple[str, ...]]) -> dict[str, float]:
    """Return each term's share of the rows that have any, whatever its case."""
    total = sum(map(bool, terms))
    counts = Counter(term.lower() for found in terms for term in found)
    return {term: count / total for term, count in counts.items()}
