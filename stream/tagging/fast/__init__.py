"""The standard models, with their own weights, run by compiled kernels instead of spaCy."""
