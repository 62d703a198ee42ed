"""Multiple imputation: drawing values by chained equations, and pooling what is estimated from them."""
