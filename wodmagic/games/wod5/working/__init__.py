"""How the figures of World of Darkness 5 are derived by hand."""
