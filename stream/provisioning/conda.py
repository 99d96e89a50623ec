"""Fetch conda-forge packages (Redis, the spaCy models) into the cache directory."""

import asyncio
import os
import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from framelex.errors import FramelexError


def get_cache_directory() -> Path:
    return Path(os.environ.get("FRAMELEX_CACHE") or user_cache_path("framelex")).absolute()


def build_once(directory: Path, lock_path: Path, build: Callable[[], None]) -> Path:
    """Return `directory`, first calling `build` under a file lock unless a call has completed."""
    marker = directory / ".complete"
    try:
        if not marker.exists():
            lock_path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(lock_path):
                if not marker.exists():
                    build()
                    marker.touch()
    except OSError as error:
        raise FramelexError(
            f"Cannot write to {get_cache_directory()} ({error.strerror}). "
            "Set FRAMELEX_CACHE to a writable directory."
        ) from error
    return directory


def fetch_conda_package(name: str, version: str, *, with_dependencies: bool, remedy: str) -> Path:
    """Return the directory of a package. `remedy` ends the error message if the download fails."""
    directory = get_cache_directory() / "packages" / f"{name}-{version}"

    def download_package() -> None:
        shutil.rmtree(directory, ignore_errors=True)
        try:
            _fetch_with_progress(f"{name} {version}.*", directory, with_dependencies)
        except Exception as error:  # Rattler's errors share no base class.
            cause = str(error).splitlines()[0]
            raise FramelexError(
                f"{name} is missing and could not be fetched from conda-forge ({cause}). {remedy}"
            ) from error

    return build_once(directory, Path(f"{directory}.lock"), download_package)


def _fetch_with_progress(spec: str, directory: Path, with_dependencies: bool) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(file=sys.stderr)) as progress:
        task = progress.add_task(f"Fetching {spec.removesuffix('.*')} (once)", total=None)
        coroutine = (_install_package if with_dependencies else _extract_package)(spec, directory)
        with ThreadPoolExecutor(1) as executor:  # The calling thread may run Faust's event loop.
            executor.submit(asyncio.run, coroutine).result()
        progress.update(task, total=1, completed=1)


async def _install_package(spec: str, directory: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    downloads = get_cache_directory() / "downloads"
    records = await solve(
        ["conda-forge"], [spec], Gateway(downloads), virtual_packages=VirtualPackage.detect()
    )
    await install(records, directory, cache_dir=downloads, show_progress=False)


async def _extract_package(spec: str, directory: Path) -> None:
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    gateway = Gateway(get_cache_directory() / "downloads")
    subdirs = await gateway.query(["conda-forge"], ["noarch"], [spec], recursive=False)
    records = [record for subdir in subdirs for record in subdir]
    if not records:
        raise LookupError("no such package")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    await download_and_extract(Client(), newest.url, directory, newest.sha256)
