"""Models fitted by maximum likelihood."""
