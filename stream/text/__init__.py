"""Cleaning, language identification and sentence splitting."""
