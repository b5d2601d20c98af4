"""A fight in any game: its steps, who takes part, the order of turns, and the tables that solvers read."""
