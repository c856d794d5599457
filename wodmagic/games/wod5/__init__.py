"""World of Darkness, 5th edition."""
