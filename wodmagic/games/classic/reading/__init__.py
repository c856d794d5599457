"""How the phrases of classic World of Darkness are read, where that is more than their fields say."""
