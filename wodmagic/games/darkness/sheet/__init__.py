"""The cast entries of the World of Darkness."""
