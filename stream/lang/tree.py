"""Language-independent queries on a dependency tree."""

from collections.abc import Container

from stream.lang.tokens import Token


def find_child(token: Token, deps: Container[str]) -> Token | None:
    """Return the first dependent of `token` whose label is in `deps`, or None."""
    for dependent in token.children:
        if dependent.dep in deps:
            return dependent
    return None


def get_left_edge(token: Token) -> Token:
    """Return the first token of the phrase that `token` heads."""
    while token.children and token.children[0].index < token.index:
        token = token.children[0]
    return token


def get_right_edge(token: Token) -> Token:
    """Return the last token of the phrase that `token` heads."""
    while token.children and token.children[-1].index > token.index:
        token = token.children[-1]
    return token
