"""Scores to compare: the same camera and the same scale for each."""

from pymol import cmd

import smrf_pymol

smrf_pymol.smrf_demo()
cmd.remove("chain I")
cmd.orient("3tgi and polymer")
for score in ("conservation", "nw"):
    smrf_pymol.smrf_figure(
        "3tgi", f"{score}.png", score, orient=0, palette="viridis", high=2, width=1600
    )
