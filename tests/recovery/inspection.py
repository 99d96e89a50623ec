"""Read what a store holds, through the command line and on disk."""

from compression import zstd

from tests.harness import get_exact_fields

TOTALS = ("documents", "sentences", "words", "duplicates", "entries", "backlog", "failed")


def read_state(framelex, *options):
    """Return the totals and the lexicon, which a recovery must reproduce."""
    status = framelex.get_status(*options)
    return {name: status[name] for name in TOTALS}, get_exact_fields(
        framelex.export_entries(*options)
    )


def get_lemmas(framelex, *options):
    return {entry["lemma"] for entry in framelex.export_entries(*options)}


def get_archive_files(framelex):
    """Return the archive files, the largest first."""
    paths = (framelex.data_directory / "archive").glob("*.zst")
    return sorted(paths, key=lambda path: path.stat().st_size, reverse=True)


def get_append_only_file(framelex):
    [path] = (framelex.data_directory / "redis" / "appendonlydir").glob("*.incr.aof")
    return path


def truncate_file(path, fraction=0.5):
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * fraction)])


def zero_middle(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 3000] = bytes(3000)
    path.write_bytes(content)


def find_files_with_text(directory, text):
    def read_content(path):
        return zstd.decompress(path.read_bytes()) if path.suffix == ".zst" else path.read_bytes()

    return [p for p in directory.rglob("*") if p.is_file() and text.encode() in read_content(p)]
