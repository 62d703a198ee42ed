"""The tabs and sections that only a survival time has."""
