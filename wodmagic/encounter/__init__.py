"""Characters, scenes and fights: played, and forecast."""
