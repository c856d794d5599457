"""The cast entries of D&D 5e."""
