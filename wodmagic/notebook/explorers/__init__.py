"""Live charts with controls, and the pages that they are saved as."""
