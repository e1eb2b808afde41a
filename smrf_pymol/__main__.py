"""``python -m smrf_pymol`` runs the ``smrf`` command."""

from .cli import start

start()
