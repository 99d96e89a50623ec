"""Numbers in messages."""

from collections.abc import Mapping


def format_count(number: float, noun: str) -> str:
    """Write a number with its noun.

    >>> format_count(1, "word"), format_count(1200, "word")
    ('1 word', '1,200 words')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def format_skips(skipped: Mapping[str, int]) -> str:
    return ", ".join(f"{reason}: {count:,}" for reason, count in skipped.items())
