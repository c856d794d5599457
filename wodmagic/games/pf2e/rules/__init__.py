"""The rules of Pathfinder 2e, with no words or pictures."""
