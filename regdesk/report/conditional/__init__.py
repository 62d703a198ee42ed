"""What only the report of a conditional logistic model has."""
