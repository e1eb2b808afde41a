"""The organism that a sequence's header names."""

import re
from typing import NamedTuple

_ORGANISM = re.compile(
    r"\b(?:OS|Tax|organism)=(.+?)(?= \w+=| \||$)|\[([A-Z][^\[\]]*)\]\s*$"
)
_TAXON = re.compile(r"\b(?:OX|TaxID)=(\d{1,12})\b")
_PHYLUM = re.compile(r"\{[^{}<]*<([^<>(]+)\(\w\)>\}")


class Taxonomy(NamedTuple):
    """What a header states. Each field is None where it says nothing."""

    organism: str | None
    taxon_id: int | None
    phylum: str | None


def read_taxonomy(header: str) -> Taxonomy:
    """Return the taxonomy in a UniProt, UniRef, NCBI or cma header."""
    organism = _ORGANISM.search(header)
    taxon = _TAXON.search(header)
    phylum = _PHYLUM.search(header)
    return Taxonomy(
        (organism[1] or organism[2]).strip() if organism else None,
        int(taxon[1]) if taxon else None,
        phylum[1] if phylum else None,
    )
