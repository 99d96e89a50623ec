"""Each user operation, once. Results are returned, and progress goes to callbacks."""
