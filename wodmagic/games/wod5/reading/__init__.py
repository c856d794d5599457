"""How the phrases of World of Darkness 5 are read, where that is more than their fields say."""
