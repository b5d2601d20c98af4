"""Faces, dice and pools, and conditions on what they show."""
