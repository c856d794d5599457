"""Three ways to run any rule: roll one path, solve its odds, or sample it in bulk."""
