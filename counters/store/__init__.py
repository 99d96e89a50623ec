"""The Redis connection, key families, Lua scripts and format version."""
