"""The text of an `%%explore` cell: its sliders, and the phrases that use them."""
