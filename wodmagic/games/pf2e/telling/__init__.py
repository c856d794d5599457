"""Pathfinder 2e in words, pictures and buttons."""
