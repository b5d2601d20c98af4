"""List every state of a fight, and solve the chain in fractions."""
