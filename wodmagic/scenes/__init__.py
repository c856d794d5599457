"""Casts and scenes: played, and forecast. They know no game."""
