"""Dice notation in words and pictures."""
