"""A fight in D&D 5e, and what its forecast says."""
