"""Estimate a fight by playing very many at once in arrays."""
