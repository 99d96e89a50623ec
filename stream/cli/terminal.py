"""Writing to a terminal, where news text must stay text."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from counters.model.control_characters import dump_json_line, replace_controls

if TYPE_CHECKING:
    from rich.console import Console


def sanitize_text(text: str, *, keep_lines: bool = False) -> str:
    r"""Replace whatever could steer a terminal.

    >>> sanitize_text("red\x1b[31m\nalert")
    'red�[31m alert'
    """
    return "\n".join(map(replace_controls, text.split("\n") if keep_lines else [text]))


def create_console(*, stderr: bool = False) -> Console:
    """Return a console that reads no markup into text, and does not wrap lines in a pipe."""
    from rich.console import Console

    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    width = 10_000 if piped else None
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def print_message(message: str) -> None:
    """Tell the user something that is not data."""
    print(sanitize_text(message), file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(dump_json_line(value))
    sys.stdout.buffer.flush()


def print_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    from rich.table import Column, Table

    # Folding never cuts off an address.
    columns = (Column(sanitize_text(name), overflow="fold") for name in header)
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(sanitize_text(str(cell)) for cell in row))
    create_console().print(table)
