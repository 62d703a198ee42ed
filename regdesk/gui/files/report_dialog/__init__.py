"""Choosing what a report holds, seeing its pages, and writing it."""
