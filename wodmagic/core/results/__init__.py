"""What rolling a rule, or solving it, gives back."""
