"""Descriptive tables: what they hold, and their numbers."""
