"""What only makes the odds quick. The tests hold each shortcut equal to its rule."""
