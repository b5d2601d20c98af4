"""Solve a fight in floating point, with a proven bound. `docs/mathematics.md` has the proof."""
