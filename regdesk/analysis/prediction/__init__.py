"""A model built to predict: its equation, its nomogram and its performance."""
