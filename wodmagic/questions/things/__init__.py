"""Questions about named things, such as `5 cards has an ace`."""
