"""Offset pagination."""

from collections.abc import Sequence
from typing import NamedTuple


class Page[Item](NamedTuple):
    items: Sequence[Item]
    total: int
    next: int | None


class PageRequest(NamedTuple):
    offset: int
    limit: int

    @property
    def end(self) -> int:
        return self.offset + self.limit

    def select_page[Item](self, all_items: Sequence[Item]) -> Page[Item]:
        return self.create_page(all_items[self.offset : self.end], len(all_items))

    def create_page[Item](self, items: Sequence[Item], total: int) -> Page[Item]:
        return Page(items, total, self.end if self.end < total else None)
