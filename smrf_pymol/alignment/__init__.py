"""Multiple sequence alignments: reading, row weights and column statistics."""
