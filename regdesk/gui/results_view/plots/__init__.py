"""Plots that answer the pointer: on the page, enlarged, and while their settings are chosen."""
