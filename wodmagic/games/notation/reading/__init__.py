"""How the phrases of dice notation are read, where that is more than their fields say."""
