"""What is done about a line that cannot be read as it stands."""
