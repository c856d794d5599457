"""Classic World of Darkness in words, pictures and buttons."""
