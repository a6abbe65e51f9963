"""What a name refers to, and what a value can be. Works on the standard `ast`, without recursion on it."""
