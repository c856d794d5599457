"""The rules of D&D 5e, with no words or pictures."""
