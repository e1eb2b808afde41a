"""Protein structures as arrays: their match to an alignment, and their contacts."""
