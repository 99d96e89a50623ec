"""Backup, restore, rebuild and reset."""
