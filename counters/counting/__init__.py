"""Aggregating a batch of cues, and committing it once."""
