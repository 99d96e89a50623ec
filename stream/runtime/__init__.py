"""Settings, and the processes that a command supervises: Redis and the workers."""
