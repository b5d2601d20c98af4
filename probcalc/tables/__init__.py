"""Saved sweeps: their recipes, building and checking them, and looking up a row."""
