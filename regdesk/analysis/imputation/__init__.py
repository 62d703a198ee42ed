"""The imputed sets of a model: drawn by chained equations, or read from a stacked file."""
