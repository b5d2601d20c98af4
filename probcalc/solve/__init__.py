"""The ways to work a fight out: exactly, within a proven bound, by sampling, or by rolling real faces."""
