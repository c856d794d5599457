"""The cast entries of World of Darkness 5."""
