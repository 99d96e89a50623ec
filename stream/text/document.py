"""The values that every source yields."""

import re
from dataclasses import dataclass

# C0 and C1 controls, line separators and bidirectional formatting characters.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_LINE_BREAKS_AND_TABS = re.compile(r" ?[\t\r\n][\t\r\n ]*")


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    id: str = ""
    lang: str = ""  # The sender's hint, which language identification can override.
    published: float | None = None  # Seconds since the epoch.
    source: str = ""
    url: str = ""

    def __post_init__(self) -> None:
        """Remove control characters from the fields that terminals and exports display."""
        if not (self.id + self.source + self.url).isprintable():
            source = _LINE_BREAKS_AND_TABS.sub(" ", self.source)
            for name, value in ("id", self.id), ("source", source), ("url", self.url):
                object.__setattr__(self, name, _CONTROL.sub("", value).strip())


@dataclass(frozen=True, slots=True)
class Problem:
    """Input that could not be converted to a document."""

    location: str  # The file and line number: `news.jsonl:12`.
    reason: str  # A fixed phrase, by which skips are counted: `broken line`.
    detail: str = ""  # The cause and the remedy.
