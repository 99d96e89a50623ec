"""Prometheus metrics. No label holds a lemma or any other value that a client chooses."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_GAUGES = {
    "backlog": "Messages on their way through the agents.",
    "backlog_still_seconds": "Time for which the backlog has not moved.",
    "failed": "Messages that are set aside.",
    "workers": "Workers that are running.",
    "subscribers": "Open event streams on this server.",
}
_METHOD_METRICS = {
    "sentences": (CounterMetricFamily, "Sentences counted."),
    "words": (CounterMetricFamily, "Words counted."),
    "duplicates": (CounterMetricFamily, "Sentences that had been counted before."),
    "entries": (GaugeMetricFamily, "Established entries."),
}


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self.request_latency = Histogram(
            "framelex_http_request_seconds",
            "Time until an answer starts.",
            ("route", "status"),
            buckets=(0.005, 0.03, 0.1, 0.5, 2, 10),
            registry=self._registry,
        )

    def render_text(self, status: dict[str, Any] | None, feed_counts: dict[str, int]) -> bytes:
        """Return the text exposition. `status` is None while Redis is unavailable."""
        collector = _StatusCollector(status, feed_counts)
        return generate_latest(collector) + generate_latest(self._registry)


@dataclass(frozen=True, slots=True)
class _StatusCollector:
    status: Mapping[str, Any] | None
    feed_counts: Mapping[str, int]

    def collect(self) -> Iterator[Metric]:
        status = self.status
        ready = status is not None and not status["trouble"]
        yield GaugeMetricFamily("framelex_ready", "Whether /readyz succeeds.", ready)
        yield GaugeMetricFamily("framelex_redis_up", "Whether Redis answers.", status is not None)
        if status is None:
            return
        yield CounterMetricFamily("framelex_documents", "Documents read.", status["documents"])
        for name, description in _GAUGES.items():
            yield GaugeMetricFamily(f"framelex_{name}", description, status[name])
        for name, (family, description) in _METHOD_METRICS.items():
            values = {method: stats[name] for method, stats in status["methods"].items()}
            yield _create_metric(family, name, description, "method", values)
        yield _create_metric(CounterMetricFamily, "skipped", "Skips.", "reason", status["skipped"])
        yield _create_metric(GaugeMetricFamily, "feeds", "Feeds.", "state", self.feed_counts)


def _create_metric(family: Any, name: str, help: str, label: str, values: Mapping[str, int]) -> Any:
    metric = family(f"framelex_{name}", help, labels=[label])
    for key, value in values.items():
        metric.add_metric([key], value)
    return metric


class LatencyMiddleware:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start_time = time.perf_counter()

        async def send_with_timing(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", "") or "other"
                series = self._metrics.request_latency.labels(route, message["status"])
                series.observe(time.perf_counter() - start_time)
            await send(message)

        await self._app(scope, receive, send_with_timing)
