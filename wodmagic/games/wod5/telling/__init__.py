"""World of Darkness 5 in words, pictures and buttons."""
