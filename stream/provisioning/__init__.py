"""Packages and compiled code, added to the cache directory on first use."""
