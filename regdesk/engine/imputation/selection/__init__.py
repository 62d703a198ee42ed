"""Selecting one model for all the imputed sets, in the sample and in its resamples."""
