"""The corpus-wide parameters of each method and language, as the filter last published them."""

from types import MappingProxyType
from typing import NamedTuple

import msgpack

from counters.methods import DEFAULT_SIGNIFICANCE_LEVEL
from counters.methods.classifier import Rates
from counters.store.connection import Store


class ModelParameters(NamedTuple):
    """The stored inputs of a classifier, besides the lemma's own counts."""

    rates: Rates = MappingProxyType({})
    significance_level: float = DEFAULT_SIGNIFICANCE_LEVEL
    digest: bytes = b""
    """A hash of the other fields. Empty until the first estimate."""


class ParameterCache:
    """Reads published parameters, and unpacks them only when their digest has changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._cache: dict[str, ModelParameters] = {}

    def get_parameters(self, method: str, lang: str, store: Store | None = None) -> ModelParameters:
        store, group = store or self._store, f"{method}:{lang}"
        digest = store.redis.hget(store.build_key("rates:digests"), group)
        if not digest:
            return ModelParameters()
        if self._cache.get(group, ModelParameters()).digest != digest:
            with store.redis.pipeline() as pipeline:
                pipeline.hget(store.build_key("rates:digests"), group).hget(
                    store.build_key("rates"), group
                )
                digest, record = pipeline.execute()
            rates, significance_level, _ = msgpack.unpackb(record, strict_map_key=False)
            self._cache[group] = ModelParameters(rates, significance_level, digest)
        return self._cache[group]
