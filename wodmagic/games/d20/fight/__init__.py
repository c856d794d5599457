"""A fight in the d20 games: its turns, its actions, and what they do."""
