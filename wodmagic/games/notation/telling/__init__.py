"""Dice notation in words, pictures and buttons."""
