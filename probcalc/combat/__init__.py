"""Sides, turn order and targets, and the three ways to play a fight: exact, bounded and simulated."""
