"""Measure throughput on a real Kafka broker, with one worker and with two."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import get_news_path
from benchmarks.measuring import get_cpu_seconds, measure_wall_seconds
from tests.cluster.broker import KafkaBroker
from tests.harness import Framelex, RedisServer, write_jsonl
from tests.synthetic_news import generate_documents


def report_throughput(kafka, directory, worker_count):
    directory.mkdir()
    variables = {"FRAMELEX_BROKER": kafka.url, "FRAMELEX_PREFIX": directory.name}
    with (
        RedisServer(directory) as redis_server,
        Framelex(directory, FRAMELEX_REDIS=redis_server.url, **variables) as framelex,
    ):
        framelex.start_command("worker", "--workers", worker_count)
        # The warm-up lets every worker join the group and receive its partitions.
        warm_up_path = write_jsonl(directory / "warm-up.jsonl", generate_documents(900))
        framelex.run_command("feed", warm_up_path, "--workers", 0)
        warm_up_word_count = framelex.get_status()["words"]
        start_cpu = {s.process.pid: get_cpu_seconds(s.process.pid) for s in (redis_server, kafka)}
        seconds = measure_wall_seconds(
            framelex.run_command, "feed", get_news_path("en"), "--workers", 0, timeout=None
        )
        word_count = framelex.get_status()["words"] - warm_up_word_count
        redis_cost, kafka_cost = (
            1e6 * (get_cpu_seconds(pid) - start) / word_count for pid, start in start_cpu.items()
        )
    print(f"{worker_count} worker(s): {word_count / seconds:,.0f} words per second")
    print(f"  µs per word: {redis_cost:.2f} in Redis, {kafka_cost:.2f} in Kafka", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as root, KafkaBroker(Path(root)) as broker:
        for count in (1, 2):
            report_throughput(broker, Path(root, f"with{count}"), count)
