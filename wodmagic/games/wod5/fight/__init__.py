"""A fight in World of Darkness 5, and what its forecast says."""
