"""What the editions of the World of Darkness share."""
