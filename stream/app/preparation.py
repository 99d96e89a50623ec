"""Fetch and compile now what first use would."""

from collections.abc import Iterable, Iterator

from stream.provisioning.conda import get_cache_directory
from stream.runtime.embedded import find_redis_program
from stream.runtime.settings import WorkerConfig
from stream.tagging.tagger import load_tagger


def prepare_cache(config: WorkerConfig, langs: Iterable[str], *, with_redis: bool) -> Iterator[str]:
    """Yield a message as each part is ready."""
    for lang in dict.fromkeys(langs):
        tagger = load_tagger(lang, config.get_model(lang))
        # In a cache from another kind of CPU, the kernels are compiled again on their first call.
        tagger.tag_sentences(["This runs every kernel."])
        yield f"{lang}: {tagger.name} is ready."
    if with_redis:
        yield f"Redis: {find_redis_program()}"
    yield f"The cache is {get_cache_directory()}."
