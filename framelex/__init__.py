"""The public value types and errors of framelex."""

from framelex.entries import Change, Entry, Example, Filler, PeriodCount
from framelex.errors import FramelexError
from framelex.frames import Frame, Slot

__all__ = ["Change", "Entry", "Example", "Filler", "Frame", "FramelexError", "PeriodCount", "Slot"]
