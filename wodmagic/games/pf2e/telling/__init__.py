"""Pathfinder 2e in words and pictures."""
