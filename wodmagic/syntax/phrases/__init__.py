"""One line, such as `7 hunger 2 diff 4`, to a rule and back."""
