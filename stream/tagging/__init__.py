"""Tokenize, tag, lemmatize and parse sentences into token arrays."""
