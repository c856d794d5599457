"""Dice notation, such as `4d6kh3+2`, to a formula."""
