"""RegDesk: regression and variable selection on the desktop."""

__version__ = "0.2.0"
