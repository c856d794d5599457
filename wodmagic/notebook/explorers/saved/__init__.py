"""The parts of a saved page: its markup, styles and scripts, and how its figures are packed."""
