"""What only the report of a count model has."""
