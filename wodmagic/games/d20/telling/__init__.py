"""The d20 games in words, pictures and buttons."""
