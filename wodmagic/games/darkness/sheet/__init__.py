"""The traits and pools that World of Darkness sheets share."""
