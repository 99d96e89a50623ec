from tests.deploy.files import UNIT_FILE, read_unit_settings
from tests.deploy.tools import run_command
from tests.harness import COMMAND


def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / UNIT_FILE.name
    unit.write_text(UNIT_FILE.read_text().replace("/opt/framelex/bin/framelex", COMMAND))
    # An unknown setting is only a warning.
    assert UNIT_FILE.name not in run_command("systemd-analyze", "verify", unit).stderr


def test_the_unit_is_hardened():
    run_command("systemd-analyze", "security", "--offline=true", "--threshold=20", UNIT_FILE)


def test_data_and_cache_are_in_the_writable_directories():
    unit = read_unit_settings()
    assert unit["Environment"].split() == [
        f"FRAMELEX_DATA=/var/lib/{unit['StateDirectory']}",
        f"FRAMELEX_CACHE=/var/cache/{unit['CacheDirectory']}",
    ]
