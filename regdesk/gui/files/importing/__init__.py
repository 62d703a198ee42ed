"""Showing how a file was read, and letting the user choose otherwise."""
