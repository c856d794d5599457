"""A fight in the d20 games, and what its forecast says."""
