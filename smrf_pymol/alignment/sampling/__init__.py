"""Alignment sampling in the manner of GISMO (Neuwald & Altschul 2016).

`Sequences` are unaligned residues, and `Paths` add each residue's column or -1. Neither
ever loses or reorders a residue. A `Profile` is a hidden Markov model in plain arrays::

    paths = Paths.of(alignment).take(rows)          # with insertions and flanks
    profile = Profile.estimate(paths, weights)      # or Profile(...) of your own arrays
    found, scores = best_paths(profile, Sequences.of(rows_of_codes), workers)
    paths, template = refine(paths, weights, workers, seed=0, sweeps=6)
    alignment = paths.alignment(headers)

`template` gives, for each new column, its old column or -1, so
``paths.renumbered(template, old_width)`` returns to the old columns. Weights are on an
absolute scale, as `Paths.weights` makes them: their sum is the number of independent
sequences. `family.align_family` is the whole aligner, from unaligned sequences; it
moves whole clades, where `refine` moves single sequences.
Results depend on the seed, and never on the number of threads.
"""

from .decoding import best_paths, sampled_paths
from .paths import Paths, Sequences
from .profile import Profile
from .refinement import refine

__all__ = ["Paths", "Profile", "Sequences", "best_paths", "refine", "sampled_paths"]
