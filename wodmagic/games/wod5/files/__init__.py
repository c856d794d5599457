"""The character files of World of Darkness 5."""
