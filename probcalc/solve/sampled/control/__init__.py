"""A control variate, which takes most of the luck of the dice out of an estimate of who wins."""
