"""Reading the published lexicon, its changes and its trends."""
