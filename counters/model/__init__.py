"""Internal value types. Nothing here does I/O."""
