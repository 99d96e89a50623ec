"""One parser for each feed format."""
