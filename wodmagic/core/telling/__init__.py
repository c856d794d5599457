"""The neutral shapes in which results are put into words and pictures."""
