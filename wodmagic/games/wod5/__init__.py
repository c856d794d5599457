"""World of Darkness 5: Vampire, Werewolf and Hunter."""
