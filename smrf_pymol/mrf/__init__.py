"""The Markov random field on a contact graph: its fit and its scores."""
