"""A file system that is really full, in a mount namespace of the test's own."""

import json
import subprocess

import pytest

from tests.harness import COMMAND

UNSHARE = ["unshare", "--map-root-user", "--mount"]
SCRIPT = """
set -e
mount -t tmpfs -o size=8m tmpfs "$1"
cp -r "$2" "$1/data"
export FRAMELEX_DATA="$1/data"
if "$0" rebuild --yes; then exit 1; fi
cat /dev/zero > "$1/filler" || true
if "$0" rebuild --yes; then exit 1; fi
rm "$1/filler"
"$0" export
"""


def test_a_rebuild_on_a_full_disk_leaves_the_lexicon(fed, tmp_path):
    if subprocess.run([*UNSHARE, "true"]).returncode:
        pytest.skip("This system does not allow user namespaces.")
    (mount_point := tmp_path / "small").mkdir()
    command = [*UNSHARE, "sh", "-c", SCRIPT, COMMAND, mount_point, fed.data_directory]
    result = subprocess.run(command, env=fed.env, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert "is nearly full" in result.stderr and "is full, so Redis cannot start" in result.stderr
    assert [json.loads(line) for line in result.stdout.splitlines()] == fed.export_entries() != []
