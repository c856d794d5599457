"""What each magic does, and what the notebook remembers between cells."""
