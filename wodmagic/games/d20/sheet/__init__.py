"""The cast entries of the d20 games."""
