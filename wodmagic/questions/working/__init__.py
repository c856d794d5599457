"""The ways to derive a question's chance by hand."""
