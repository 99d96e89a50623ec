"""Constructors for the word lists and lookup tables of the grammars."""


def split_words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def invert_table[Key](table: dict[Key, str]) -> dict[str, Key]:
    """Map each of the space-separated words in the values of `table` to its key."""
    return {word: key for key, words in table.items() for word in words.split()}
