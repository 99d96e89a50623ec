"""From cues to a lexicon."""

DEFAULT_PREFIX = "framelex"
"""Starts the name of every key and topic, unless another is given."""
