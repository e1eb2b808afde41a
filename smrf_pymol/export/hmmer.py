"""The hierarchical HMM as HMMER3 profiles."""

import io
from typing import Any

import numpy as np
from pyhmmer import easel, plan7

from ..alignment.alphabet import AMINO_ACIDS
from ..alignment.sampling import Profile
from ..alignment.sampling.profile import DD, DM, II, IM, MD, MI, MM
from ..compute import Workers
from ..subgroups import Subgroups

#: Stands in every profile's description.
HMM_MARK = "from smrf_pymol"

_AMINO = easel.Alphabet.amino()
_ORDER = [AMINO_ACIDS.index(letter) for letter in _AMINO.symbols[: _AMINO.K]]
#: The sequences from which HMMER rebuilds a profile in order to calibrate it.
_EMITTED = 60
_SCORES = "MSV", "VITERBI", "FORWARD"


def hmm_text(subgroups: Subgroups, threads: int = 0) -> str:
    """Return a calibrated profile for each node, named ``node0`` and so on."""
    subgroups.require_nodes()
    count = len(subgroups.hierarchy)
    models = [_named(subgroups, node) for node in range(count)]

    texts = [""] * count

    def calibrate(start: int, stop: int) -> None:
        texts[start:stop] = map(_calibrated, models[start:stop])

    with Workers(threads) as workers:
        workers.run(calibrate, count)
    return "".join(texts)


def _named(subgroups: Subgroups, node: int) -> plan7.HMM:
    hierarchy = subgroups.hierarchy
    model = _model(subgroups.hmm.profile(node), f"node{node}")
    facts = [" ".join(subgroups.names[node].split())]
    facts += [f"parent=node{hierarchy.parents[node]}"] * bool(node)
    facts += [f"rows={hierarchy.sizes[node]}"]
    facts += [f"weight={subgroups.hmm.weights[node]:.4g}", HMM_MARK]
    model.description = "; ".join(filter(None, facts))
    return model


def _model(profile: Profile, name: str) -> plan7.HMM:
    """Convert a profile. HMMER has its own rule for where paths start and end."""
    # pyhmmer's type stubs lack the tables.
    model: Any = plan7.HMM(_AMINO, profile.width, name)
    matches = np.asarray(model.match_emissions)
    matches[0], matches[1:] = np.eye(_AMINO.K)[0], profile.emissions[:, _ORDER]
    standard = plan7.Background(_AMINO).residue_frequencies
    np.asarray(model.insert_emissions)[:] = np.asarray(standard)
    moves = np.asarray(model.transition_probabilities)
    moves[1:] = profile.transitions
    ends = np.array([0, -1])[:, None]
    moves[ends, [MM, MI, MD, IM, II, DM, DD]] = 0.99, 0.01, 0, 0.5, 0.5, 1, 0
    model.set_composition()
    model.set_consensus()
    model.creation_time = model.command_line = None
    model.validate()
    return model


def _calibrated(model: plan7.HMM) -> str:
    """Return a model's text, with the parameters of its E-values.

    pyhmmer calibrates only what it builds, and writes no parameters that were set by
    hand. So it builds a twin from the model's output, and those are copied.
    """
    family = model.emit_alignment(_EMITTED, 1)
    family.name = model.name
    builder = plan7.Builder(
        _AMINO, architecture="hand", weighting="none", effective_number="none"
    )
    twin, _, _ = builder.build_msa(family, plan7.Background(_AMINO))
    fits = np.reshape(twin.evalue_parameters.as_vector(), (3, 2))
    stats = "".join(
        f"STATS LOCAL {score:8} {location:8.4f} {slope:8.5f}\n"
        for score, (location, slope) in zip(_SCORES, fits.tolist(), strict=True)
    )
    text = io.BytesIO()
    model.write(text)
    return text.getvalue().decode().replace("\nHMM ", f"\n{stats}HMM ", 1)
