import shutil

import pytest

from tests.harness import Framelex, write_jsonl
from tests.synthetic_news import generate_documents, generate_uses


@pytest.fixture(scope="session")
def news(tmp_path_factory):
    """300 documents of 10 sentences, which make three archive records."""
    return write_jsonl(tmp_path_factory.mktemp("news") / "news.jsonl", generate_documents(300))


@pytest.fixture(scope="session")
def later_news(tmp_path_factory):
    """30 documents of one sentence from the source `later`, which establish `account for`."""
    records = [record | {"source": "later"} for record in generate_uses("account for")]
    return write_jsonl(tmp_path_factory.mktemp("news") / "later.jsonl", records)


@pytest.fixture(scope="session")
def large_news(tmp_path_factory):
    """Enough text that a command can be killed while it works."""
    return write_jsonl(
        tmp_path_factory.mktemp("news") / "large.jsonl", generate_documents(3000, seed=1)
    )


@pytest.fixture(scope="session")
def fed_template(tmp_path_factory, news):
    with Framelex(tmp_path_factory.mktemp("template") / "data") as framelex:
        framelex.run_command("feed", news, "--workers", 1)
    return framelex.data_directory


@pytest.fixture
def fed(framelex, fed_template):
    """The command on an embedded store that has counted `news`."""
    shutil.copytree(fed_template, framelex.data_directory)
    return framelex


@pytest.fixture
def external(framelex, redis_url):
    """The command on an empty Redis of the test's own."""
    framelex.env["FRAMELEX_REDIS"] = redis_url
    return framelex
