"""Project -> Study: picks the rows, builds the design and calls the engine."""
