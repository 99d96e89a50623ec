import pytest

from tests.faults import FaultRun


@pytest.mark.timeout(3600)
def test_faults_do_not_change_the_lexicon(redis_server, tmp_path):
    assert FaultRun(tmp_path, redis_server, "framelex").run_and_verify()
