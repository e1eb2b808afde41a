"""Training the site predictors: ``python -m smrf_pymol.training DATA_FOLDER``."""
