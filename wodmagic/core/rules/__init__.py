"""What a rule is made of: its fields, its steps, and the dice that it asks for."""
