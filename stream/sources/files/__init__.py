"""Read documents from files, directories and standard input."""

from stream.sources.files.options import FORMATS, ReadOptions
from stream.sources.files.reading import get_total_size, read_documents

__all__ = ["FORMATS", "ReadOptions", "get_total_size", "read_documents"]
