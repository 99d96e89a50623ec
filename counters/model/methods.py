"""The names of the acquisition methods."""

from framelex.errors import FramelexError

DEFAULT_METHOD = "default"
METHODS = (DEFAULT_METHOD, "brent", "manning", "carroll-rooth", "de-lima")


def validate_method(method: str) -> str:
    if method not in METHODS:
        raise FramelexError(f"No method {method!r}. Choose from: {', '.join(METHODS)}.")
    return method
