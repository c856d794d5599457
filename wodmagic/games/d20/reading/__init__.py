"""How the phrases of the d20 games are read, where that is more than their fields say."""
