"""One line, such as `7 diff 4`, to a rule and back."""
