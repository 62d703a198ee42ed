"""The Prediction tab: the nomogram, the equation, the calculator and the performance of a model."""
