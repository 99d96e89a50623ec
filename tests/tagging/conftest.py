from functools import cache

import pytest

from stream.tagging.tagger import load_tagger

_load_cached_tagger = cache(load_tagger)


@pytest.fixture(params=["en", "de"])
def lang(request):
    return request.param


@pytest.fixture
def tagger(lang):
    """The default tagger, shared between tests, so its caches may be populated."""
    return _load_cached_tagger(lang)
