"""Scheduling the classification of lemmas, and publishing its results."""
