"""Series, distributions, chains and solvers: no game words, no input or output."""
