"""What is shown and said of missing values and their imputation."""
