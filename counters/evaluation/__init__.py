"""Scoring a lexicon against a gold table."""
