"""Classic World of Darkness: the diceless table, and the dice that it stands in for."""
