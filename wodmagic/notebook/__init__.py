"""Magics, widgets and completion: the only part that uses IPython and ipywidgets."""
