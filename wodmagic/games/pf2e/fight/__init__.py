"""A fight in Pathfinder 2e, and what its forecast says."""
