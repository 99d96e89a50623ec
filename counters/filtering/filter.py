"""Classify the lemmas whose counts have changed, and publish the results.

Lemmas that live text has changed substantially are *urgent* and are classified at once. The others
wait for a *sweep*, which first re-estimates the corpus-wide rates. While there is a backlog, sweeps
take at most a thirtieth of one worker's time, and only `added` and `removed` are published.
"""

import logging
import time
from functools import cache
from typing import Any

import msgpack
from xxhash import xxh3_64_hexdigest

from counters.filtering import schedule
from counters.filtering.parameters import ModelParameters, ParameterCache
from counters.filtering.publishing import PublishBatch
from counters.jobs import dead_letters
from counters.lexicon.changes import LOG_LENGTH
from counters.methods import get_classifier
from counters.methods.classifier import ClassifierOptions
from counters.model.cue import LemmaKey
from counters.model.profile import NEUTRAL_PROFILE, Profiles
from counters.store.connection import Store
from counters.uses.sketch import compact_log

_CLAIM_BATCH_SIZE = 400
_COMPACTION_BATCH_SIZE = 40
_MIN_SWEEP_DELAY_SECONDS = 1.0
_SWEEP_DELAY_FACTOR = 30

log = logging.getLogger(__name__)


class _LeaseLostError(Exception):
    pass


def _get_failure_id(name: str) -> str:
    return f"{dead_letters.FILTER_STAGE}/{name}"


class Filter:
    """A lease lets one instance work at a time, and the next holder resumes unfinished work."""

    def __init__(
        self,
        store: Store,
        worker: str,
        profiles: Profiles,
        *,
        lease_timeout: float = 30,
        log_length: int = LOG_LENGTH,
    ) -> None:
        self._store, self._worker, self._profiles = store, worker, profiles
        self._lease_timeout, self._log_length = lease_timeout, log_length
        self._parameters = ParameterCache(store)
        self._sweep_seconds = 0.0

    def run_step(self) -> bool:
        """Process one batch, and return whether more work may be pending."""
        if not schedule.get_pending_work(self._store):
            return False
        try:
            self._run_fenced("lease", timeout_ms=self._lease_timeout * 1000)
            # Another filter may have done the work before this one acquired the lease.
            return self._process_work(schedule.get_pending_work(self._store))
        except _LeaseLostError:
            return False

    def _process_work(self, work: schedule.PendingWork) -> bool:
        # After a partial batch, new urgent lemmas accumulate until the next poll.
        has_more = work.has_urgent and self._classify_batch("urgent", False) == _CLAIM_BATCH_SIZE
        started = time.process_time()
        if work.is_sweep_due:
            self._run_fenced("sweep", flushing=int(work.flushing))
        if work.is_sweep_due or work.is_sweeping:
            is_unfinished = self._estimate_next() or self._classify_batch("due", work.flushing)
            self._sweep_seconds += time.process_time() - started
            if not is_unfinished:
                delay = max(_MIN_SWEEP_DELAY_SECONDS, _SWEEP_DELAY_FACTOR * self._sweep_seconds)
                self._run_fenced("sweep", is_ending=True, pause_ms=int(delay * 1000))
                self._sweep_seconds = 0
            return True
        if work.has_uncompacted:
            self._compact_sketches()
        return has_more or work.has_uncompacted

    def _run_fenced(self, script: str, **arguments: Any) -> Any:
        """Run a script that does nothing if another worker holds the lease."""
        if reply := self._store.run_script(script, holder=self._worker, **arguments):
            return reply
        raise _LeaseLostError

    def _estimate_next(self) -> bool:
        if group := self._store.redis.srandmember(self._store.build_key("estimating")):
            self._estimate_group(*group.decode().split(":"))
        return bool(group)

    def _estimate_group(self, method: str, lang: str) -> None:
        store, group = self._store, f"{method}:{lang}"
        reply = store.redis.hgetall(store.build_key("corpus", group))
        corpus = {name.decode(): int(reply[name]) for name in sorted(reply)}
        previous = self._parameters.get_parameters(method, lang)
        try:
            rates = get_classifier(method).estimate_rates(lang, corpus, previous.rates)
        except Exception as error:
            self._record_failure(group, error)
            self._run_fenced("rates", group=group)
            return
        significance_level = schedule.get_significance_level(store)
        record = msgpack.packb((rates, significance_level, schedule.get_release()))
        digest = xxh3_64_hexdigest(record).encode()
        update = {} if digest == previous.digest else {"rates": record, "digest": digest}
        self._run_fenced("rates", group=group, **update)
        dead_letters.remove_dead_letter(store, _get_failure_id(group))

    def _record_failure(self, name: str, error: Exception) -> None:
        """Add a dead letter for the lemma key or group `name`. Its counts are kept."""
        reason, method = f"{type(error).__name__}: {error}", name.partition(":")[0]
        log.error("The classifier failed on %s, whose entries are stale: %s", name, reason)
        dead_letter = dead_letters.DeadLetter(
            _get_failure_id(name), dead_letters.FILTER_STAGE, reason, {"text": name}, [method]
        )
        dead_letters.add_dead_letter(self._store, dead_letter)

    def _load_parameters(self, method: str, lang: str) -> ModelParameters:
        if not self._parameters.get_parameters(method, lang).digest:
            self._estimate_group(method, lang)
        return self._parameters.get_parameters(method, lang)

    def _classify_batch(self, set_name: str, flushing: bool) -> int:
        """Classify and publish a batch of the lemmas in `set_name`, and return its size."""
        reply = self._run_fenced("claim", set=set_name, max_count=_CLAIM_BATCH_SIZE)
        claimed = msgpack.unpackb(reply, raw=True)
        batch, resolved = PublishBatch(self._profiles, flushing), []
        # Cached for this batch only, because another worker may publish the next estimate.
        load_parameters, load_classifier = cache(self._load_parameters), cache(get_classifier)
        for name, fields, published_record in claimed:
            key = LemmaKey.parse(name.decode())
            rates, significance_level, digest = load_parameters(key.method, key.lemma.lang)
            if not digest:  # The estimate failed. One that succeeds makes every lemma due.
                continue
            counts = dict(zip(map(bytes.decode, fields[::2]), map(int, fields[1::2]), strict=True))
            profile = self._profiles.get(key.lemma.lang, NEUTRAL_PROFILE)
            classifier = load_classifier(key.method)
            options = ClassifierOptions(profile, significance_level)
            try:
                result = classifier.classify_frames(key.lemma, counts, rates, options)
                batch.add_result(key, published_record, result)
                resolved.append(_get_failure_id(name.decode()))
            except Exception as error:
                self._record_failure(str(key), error)
        if claimed:
            self._run_fenced(
                "publish",
                records=batch.records,
                changes=batch.changes,
                entry_deltas=dict(batch.entry_count_deltas),
                stale=batch.stale,
                resolved=resolved,
                log_length=self._log_length,
            )
        return len(claimed)

    def _compact_sketches(self) -> None:
        store = self._store
        names = store.redis.srandmember(store.build_key("unfolded"), _COMPACTION_BATCH_SIZE)
        keys = [name.decode() for name in names]
        logs = [
            raw or b"" for raw in store.redis.mget(store.build_key("sketch", key) for key in keys)
        ]
        folds = [(key, len(raw), compact_log(raw)) for key, raw in zip(keys, logs, strict=True)]
        self._run_fenced("fold", folds=folds)
