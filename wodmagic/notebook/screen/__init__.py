"""The game master's screen: the widget of an encounter."""
