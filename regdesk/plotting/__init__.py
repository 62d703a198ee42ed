"""A Figure and a theme, painted for screen and paper alike."""
