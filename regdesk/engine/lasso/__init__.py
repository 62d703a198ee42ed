"""The lasso of whole terms, for every family: its path, and the choice of λ by cross-validation."""
