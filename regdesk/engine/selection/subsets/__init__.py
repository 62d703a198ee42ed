"""What the best-subset searches of all families share. docs/developers/search.md gives the method."""
