"""The embedded Redis's append-only files."""

import os
import re
import shutil
import time
from pathlib import Path

_DIRECTORY_NAME = "appendonlydir"
_BLOCK_BYTES = 2**16
NEWER_FORMAT = re.compile("Can't handle RDB format version|Wrong signature")
"""Matches the log of a server that is older than the one that wrote the files."""
LOAD_FAILURE = re.compile(
    "(Bad file format|Unexpected end of file|Unknown command .*) reading the append only file"
    "|FATAL AOF MANIFEST FILE ERROR|Internal error in RDB|Wrong RDB checksum|Guru Meditation.*RDB"
    "|Unable to obtain the AOF file .* No such file|The append log file .* doesn't exist"
    "|the truncated file is not the last file|Error reading the RDB base file"
)
"""Matches the log of a server that stopped because the files are damaged."""


def has_redis_files(data_directory: Path) -> bool:
    return (data_directory / "redis" / _DIRECTORY_NAME).exists()


def strip_zero_padding(redis_directory: Path) -> None:
    """Truncate the zeros that a power failure can leave after the last command.

    Redis refuses such a file, although it drops an incomplete last command by itself.
    """
    for path in (redis_directory / _DIRECTORY_NAME).glob("*.incr.aof"):
        with path.open("r+b") as file:
            size = end = file.seek(0, os.SEEK_END)
            while end:
                start = file.seek(max(end - _BLOCK_BYTES, 0))
                end = start + len(file.read(end - start).rstrip(b"\0"))
                if end > start:
                    break
            if end < size:
                file.truncate(end)


def quarantine_redis_files(data_directory: Path) -> Path:
    """Rename files that Redis cannot load, and return their new directory."""
    directory = data_directory / "redis" / _DIRECTORY_NAME
    return directory.rename(directory.with_name(f"damaged-{time.time_ns()}"))


def delete_quarantined_files(data_directory: Path) -> None:
    for directory in (data_directory / "redis").glob("damaged-*"):
        shutil.rmtree(directory)
