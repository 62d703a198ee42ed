"""The language of computed columns and rules. Nothing in it can run code."""
