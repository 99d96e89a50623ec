"""The operations that only read a store. Unless they are async, they block."""
