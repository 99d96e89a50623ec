"""JSON Lines: one entry per line and no header, so that equal lexicons give equal files."""

from typing import BinaryIO

from counters.exports.contents import ExportContents
from counters.model.control_characters import dump_json_line


def write_jsonl(contents: ExportContents, output: BinaryIO) -> None:
    output.writelines(dump_json_line(entry.to_dict()) for entry in contents.entries)
