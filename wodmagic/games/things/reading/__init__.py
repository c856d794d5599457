"""How a supply of named things is typed."""
