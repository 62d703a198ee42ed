"""What only the report of an ordinal model has."""
