"""Feed a cluster while faults are injected, and compare it with a fault-free run.

By default each kind of fault happens once. FAULTS=100 makes a long run; FAULT_SEED varies it.
"""

import json
import os
import random
import signal
import subprocess
import time
from contextlib import closing, suppress

import psutil

from counters.jobs import backlog, kafka_state
from counters.lexicon import changes
from counters.model.cursors import parse_cursor
from counters.store.connection import Store
from tests.harness import FAULT_INJECTION, Framelex, get_exact_fields, wait_until, write_jsonl
from tests.proxy import LossyProxy
from tests.synthetic_news import generate_documents

CRASH_SENTENCE = "The council relies on hemlock."
_HEARTBEAT_TIMEOUT = 15
_SCRIPT_MARKERS = (b"example_steps", b"max_sources", b"log_length", b"finished_entries")
"""Argument names that identify calls of commit.lua, fan_out.lua, publish.lua and take.lua."""


def assert_gap_free(events, lexicon):
    """Check that changes are numbered without a gap, and that replaying them gives the lexicon."""
    sequence_numbers = [parse_cursor(event["id"])[1] for event in events]
    assert sequence_numbers == list(range(1, len(events) + 1))
    replica = {}
    for event in events:
        key = event["lang"], event["lemma"], event["pos"], event["frame"]
        assert (key in replica) == (event["event"] != "added")
        replica[key] = event
        if event["event"] == "removed":
            del replica[key]
    assert get_exact_fields(replica.values()) == get_exact_fields(lexicon)


class FaultRun:
    def __init__(self, directory, redis_server, prefix, kafka=None):
        self._directory, self._redis_server, self._kafka = directory, redis_server, kafka
        self._store = Store(redis_server.url, prefix)
        self._rng = random.Random(int(os.environ.get("FAULT_SEED", 1)))
        self._proxy = LossyProxy(redis_server.port)
        self._framelex = Framelex(
            directory / "data",
            FRAMELEX_REDIS=self._proxy.url,
            FRAMELEX_BROKER=kafka.url if kafka else "",
            FRAMELEX_PREFIX=prefix,
            FRAMELEX_PATIENCE=str(_HEARTBEAT_TIMEOUT),
            **FAULT_INJECTION,
        )
        self._supervisors = []
        self._records = []

    def run_and_verify(self):
        """Run the faults, assert that nothing was lost or counted twice, and return the lexicon."""
        log = self._directory / "changes.jsonl"
        with closing(self._proxy), self._framelex as framelex, log.open("w") as log_file:
            framelex.start_command("watch", "--since", 0, "--json", stdout=log_file)
            self._feed_with_faults()
            lexicon, report = framelex.export_entries("--candidates"), framelex.get_status()
            dead_letters = framelex.run_json_command("failed", "list", "--json")
            latest_cursor = changes.get_latest_cursor(self._store)
            wait_until(lambda: f'"{latest_cursor}"' in log.read_text())
            if self._kafka:
                wait_until(lambda: kafka_state.get_relay_cursor(self._store) == latest_cursor)
        assert get_exact_fields(lexicon) == self._build_reference_lexicon()
        assert [dead_letter["text"] for dead_letter in dead_letters] == [CRASH_SENTENCE]
        assert report["documents"] == len(self._records)
        assert (report["sentences"], report["duplicates"]) == (10 * len(self._records), 0)
        established = [entry for entry in lexicon if entry["status"] == "established"]
        assert_gap_free([json.loads(line) for line in log.read_text().splitlines()], established)
        return established

    def _build_reference_lexicon(self):
        with Framelex(self._directory / "reference") as framelex:
            framelex.run_command("feed", write_jsonl(self._directory / "all.jsonl", self._records))
            return get_exact_fields(framelex.export_entries("--candidates"))

    def _feed_with_faults(self):
        kinds = [
            self.kill_worker,
            self.kill_leader,
            self.add_supervisor,
            self.remove_supervisor,
            self.kill_redis,
        ]
        kinds += [self.drop_reply, self.suspend_supervisor, self.restart_broker]
        faults = kinds + self._rng.choices(kinds, k=int(os.environ.get("FAULTS", 0)))
        self._rng.shuffle(faults)
        self._feed_process = self._framelex.start_command(
            "feed", "-", "--workers", 0, stdin=subprocess.PIPE
        )
        self.add_supervisor()
        self.add_supervisor()
        for number, fault in enumerate(faults):
            before = self._get_sentence_count()
            self._send_documents(should_crash=number == 1)
            # Inject while text is being counted, after recovery from the previous fault.
            wait_until(lambda before=before: self._get_sentence_count() > before, 300)
            print(number, fault.__name__, flush=True)
            self._send_documents()
            time.sleep(self._rng.random() / 10)
            fault()
        self._feed_process.stdin.close()
        assert self._feed_process.wait(900) == 1  # One sentence is a dead letter.

    def _send_documents(self, should_crash=False):
        for record in generate_documents(250, seed=len(self._records) // 250):
            self._records.append(record)
            if should_crash and record["id"].endswith("-100"):
                record = record | {"text": f"{CRASH_SENTENCE} {record['text']}"}
            self._feed_process.stdin.write(json.dumps(record) + "\n")
        self._feed_process.stdin.flush()

    def _get_sentence_count(self):
        return backlog.get_stats(self._store).get("sentences:default", 0)

    def _kill_process(self, process):
        with suppress(psutil.NoSuchProcess):
            process.kill()

    def kill_worker(self):
        self._kill_process(self._rng.choice(wait_until(self._framelex.find_workers)))

    def kill_leader(self):
        def find_leader():
            holder = self._store.redis.hget(self._store.build_key("lease"), "holder") or b""
            return [p for p in self._framelex.find_workers() if f"-{p.pid}-".encode() in holder]

        self._kill_process(wait_until(lambda: find_leader() or self._send_documents(), 300)[0])

    def add_supervisor(self):
        if len(self._supervisors) == 3:
            self.remove_supervisor()
        self._supervisors.append(self._framelex.start_command("worker"))

    def remove_supervisor(self):
        if len(self._supervisors) == 1:
            self.add_supervisor()
        supervisor = self._supervisors.pop(self._rng.randrange(len(self._supervisors)))
        supervisor.send_signal(self._rng.choice([signal.SIGTERM, signal.SIGKILL]))

    def kill_redis(self):
        self._redis_server.kill_server()
        self._redis_server.start_server()
        self._store.redis.connection_pool.disconnect()

    def restart_broker(self):
        if not self._kafka:
            return self.kill_redis()
        self._kafka.kill_server()
        self._kafka.start_server()

    def drop_reply(self):
        self._proxy.drop_reply_to(
            self._rng.choice(_SCRIPT_MARKERS[:3] if self._kafka else _SCRIPT_MARKERS)
        )
        self._send_documents()
        wait_until(self._proxy.reply_dropped.is_set, 300)

    def suspend_supervisor(self):
        """Suspend a supervisor and its workers until other workers have taken over."""
        if len(self._supervisors) == 1:
            self.add_supervisor()
        supervisor = psutil.Process(self._supervisors[0].pid)
        suspended = [*wait_until(supervisor.children), supervisor]
        for action in ("suspend", "resume"):
            for process in suspended:
                with suppress(psutil.NoSuchProcess):
                    getattr(process, action)()
                # A stale worker runs for a second before its supervisor can kill it.
                time.sleep(action == "resume")
            if action == "suspend":
                self._send_documents()
                time.sleep(_HEARTBEAT_TIMEOUT + 2)
