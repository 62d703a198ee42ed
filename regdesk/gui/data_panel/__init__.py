"""The data table and its summary. It brings numpy, so the window imports it after the first paint."""
