"""A Section of a Document, shown as a scrolling page."""
