"""Coins, bags, playing cards and dice with symbols."""
