"""Best play: the fight as a Markov decision process."""
