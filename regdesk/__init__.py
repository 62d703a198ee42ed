"""RegDesk: regression and variable selection on the desktop."""

__version__ = "0.3.0"
