"""``python -m smrf_pymol`` runs the ``smrf`` command."""

import sys

from .cli import main

sys.exit(main())
