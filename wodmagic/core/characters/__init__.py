"""What a game with characters declares: itself, its sheet, its buttons and its advice."""
