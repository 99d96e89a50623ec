"""Live sources: RSS, Atom and JSON feeds, and the articles that they link to."""
