"""Pathfinder 2e."""
