"""Chronicles of Darkness."""
