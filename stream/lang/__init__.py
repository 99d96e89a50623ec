"""One package for each language, with its grammar and its data files."""
