"""The rules of the d20 games, with no words or pictures."""
