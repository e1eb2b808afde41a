"""Predicting functional residues and the effects of mutations."""
