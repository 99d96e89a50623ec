"""Distinguish hard-wrapped lines from the line breaks that end a headline or paragraph."""

import re

from stream.text.boundaries import is_sentence_end
from stream.text.conventions import Conventions

_MIN_WRAP_WIDTH = 55  # A shorter line counts as wrapped only with other evidence.
_MAX_WRAP_WIDTH = 130
_MIN_MID_SENTENCE_BREAKS = 3
_MID_SENTENCE_BREAK = re.compile(r"\n[a-zß-ÿ]{2}")


def unwrap_lines(text: str, conventions: Conventions) -> str:
    """Return cleaned `text` with one paragraph or headline per line."""
    if "\n" not in text:
        return text.strip()
    lines = [line.strip() for line in text.split("\n")]
    is_hard_wrapped = len(_MID_SENTENCE_BREAK.findall(text)) >= _MIN_MID_SENTENCE_BREAKS
    max_length = max(map(len, lines))
    width = max_length if is_hard_wrapped and max_length <= _MAX_WRAP_WIDTH else 0
    parts: list[str] = []
    previous, is_wrapped = "", False
    for line in lines:
        if line and previous and _is_continued(previous, line, is_wrapped, width, conventions):
            parts[-1], is_wrapped = _prepare_join(previous, line, conventions), True
            parts.append(line)
        elif line:
            # In hard-wrapped text, only the first line of a block is likely to be a headline.
            is_wrapped = is_hard_wrapped and bool(previous)
            parts += ("\n", line)
        previous = line
    return "".join(parts[1:])


def _is_continued(
    line: str, next_line: str, is_wrapped: bool, width: int, conventions: Conventions
) -> bool:
    """Return whether the last sentence of `line` continues in `next_line`.

    `is_wrapped` is whether the paragraph is wrapped so far, and `width` its width or 0 if unknown.
    """
    if line[-1] == "." and len(line) > _MAX_WRAP_WIDTH:
        return False  # The line is not wrapped, so it can end with "in the U.S."
    next_token = next_line.partition(" ")[0]
    next_word = next_token.strip("\"'(.,")
    if line[-1] == ".":
        return not is_sentence_end(line, len(line) - 1, next_word, conventions)
    if next_word.islower() and next_word[0].islower():
        return True
    if _has_final_punctuation(line):
        return False
    last_word = line.rpartition(" ")[2]
    if line[-1] in ",;(–" or last_word in conventions.non_final_words or _is_hyphenated(line):
        return True
    joined_length = len(line) + 1 + len(next_token)
    if width and joined_length > 0.9 * width:
        return True
    if line[-1] == ":":
        return is_wrapped or next_token[0] == '"'
    if next_word in conventions.sentence_starters or next_token in ("–", "-", "•", "*"):
        return next_token == "–" and (is_wrapped or len(line) >= _MIN_WRAP_WIDTH)
    if line in conventions.sentence_starters or ". " in line:
        return True
    if is_wrapped and not width and len(next_line) <= _MAX_WRAP_WIDTH:
        return True
    # A wrapped line had no room for the next token, while a headline is shorter than the next line.
    min_width = _MIN_WRAP_WIDTH // 2 if last_word in conventions.particles else _MIN_WRAP_WIDTH
    tolerance = 1 if _has_final_punctuation(next_line) else 0.9
    return joined_length >= max(min_width, len(next_line) * tolerance)


def _has_final_punctuation(line: str) -> bool:
    return line.rstrip("\"')]").endswith((".", "!", "?"))


def _is_hyphenated(line: str) -> bool:
    return line[-1] == "-" and line[-2:-1].isalnum()


def _prepare_join(line: str, next_line: str, conventions: Conventions) -> str:
    """Return `line` with a trailing space, or without a hyphen that splits a word ("li-")."""
    next_word = next_line.partition(" ")[0]
    if not _is_hyphenated(line) or next_word in conventions.conjunctions:
        return line + " "
    stem = line[:-1].rpartition(" ")[2]
    is_compound = (
        not next_word[0].islower()
        or not stem[-1].islower()
        or stem.lower() in conventions.hyphenated
        or ("-" in stem and stem.islower())
    )
    return line if is_compound else line[:-1]
