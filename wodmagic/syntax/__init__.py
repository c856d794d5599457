"""Text to rules and encounters, and back. Nothing typed is ever evaluated."""
