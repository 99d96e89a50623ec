"""The accepted text on disk, from which everything else can be rebuilt."""
