"""The rules of classic World of Darkness, with no words or pictures."""
