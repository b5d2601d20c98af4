"""Slow, plain versions of the rules to compare the product with. Nothing here may import probcalc."""
