"""The English grammar, for the labels of spaCy's English models."""
