"""The Faust app: the same agents on Redis streams and on Kafka."""

import asyncio
import time
from collections.abc import Callable, Collection
from functools import partial
from pkgutil import resolve_name
from typing import Any, Protocol, cast

import faust
from faust.tables import TableManager
from faust.transport.drivers import TRANSPORTS

from counters.jobs.staging import find_staged_store
from counters.model.sentences import PRIORITIES, Priority
from stream.agents.context import Delivery, WorkerContext
from stream.brokers.messages import STAGES, get_topic_name
from stream.lang.registry import load_profiles

# By name, so that a worker imports only what its roles and its broker need.
_HANDLERS = {
    "split": "splitting:SplitHandler",
    "tag": "tagging:TagHandler",
    "cue": "cueing:CueHandler",
}
_TRANSPORTS = {
    "streams": "stream.agents.streams_transport:Transport",
    "durable-kafka": "stream.agents.kafka_transport:Transport",
}
_NEXT_ROLE = {"split": "tag", "tag": "cue"}
_HEARTBEAT_INTERVAL_SECONDS = 1
_MAX_POLL_GAP_SECONDS = 5


class Handler(Protocol):
    """One pipeline stage. It blocks, and records bad input as dead letters instead of raising."""

    def load_models(self) -> None: ...

    def handle_delivery(self, delivery: Delivery) -> list[bytes]:
        """Process a message, and return the messages for the next stage."""


class App(faust.App):
    context: WorkerContext

    def _create_directories(self) -> None:
        """Create none: Faust needs them only for tables."""


class _EmptyTableManager(TableManager):
    """Skips the second that Faust waits for table declarations. All state is in Redis."""

    async def on_start(self) -> None:
        await self._update_channels()
        await self.recovery.start()


def build_app(context: WorkerContext, roles: Collection[str], *, preload_models: bool) -> App:
    stages = [role for role in STAGES if role in roles]
    app = _create_app(context, is_consumer=bool(stages))
    for role in stages:
        handler: Handler = resolve_name(f"stream.agents.{_HANDLERS[role]}")(context)
        if preload_models:
            handler.load_models()
        for priority in PRIORITIES:
            _add_agent(app, role, priority, handler)
    if "filter" in roles:
        _add_filter(app)

    async def send_heartbeat() -> None:
        now = time.monotonic()
        if not stages or now - cast(Any, app.consumer).last_poll_time < _MAX_POLL_GAP_SECONDS:
            context.send_heartbeat()

    app.timer(_HEARTBEAT_INTERVAL_SECONDS, name="heartbeat")(send_heartbeat)
    return app


def _create_app(context: WorkerContext, *, is_consumer: bool) -> App:
    TRANSPORTS.aliases.update(_TRANSPORTS)  # type: ignore[attr-defined, unused-ignore]
    broker_settings: dict[str, Any] = {"broker": "streams://"}
    if context.store_config.broker_url and is_consumer:
        from stream.agents.kafka_transport import build_faust_settings

        broker_settings = build_faust_settings(context.store_config.broker_url)
    app = App(
        context.store_config.prefix,
        **broker_settings,
        value_serializer="raw",
        web_enabled=False,
        web_bind="127.0.0.1",
        topic_allow_declare=False,
        topic_disable_leader=True,
        stream_buffer_maxsize=4,
        stream_recovery_delay=0,
        TableManager=_EmptyTableManager,
    )
    app.context = context
    return app


def _add_agent(app: App, role: str, priority: Priority, handler: Handler) -> None:
    context, prefix = app.context, app.context.store_config.prefix
    next_role = _NEXT_ROLE.get(role)
    output_topic = app.topic(get_topic_name(prefix, next_role, priority)) if next_role else None

    @app.agent(app.topic(get_topic_name(prefix, role, priority)), name=f"{role}-{priority}")
    async def consume_topic(stream: Any) -> None:
        async for event in stream.events():
            with context.exit_on_error():
                for value in handler.handle_delivery(_create_delivery(event.message, priority)):
                    assert output_topic
                    # send() only queues. The second await ends when the broker has the value.
                    await (await output_topic.send(value=value))
                context.send_heartbeat()


def _create_delivery(message: Any, priority: Priority) -> Delivery:
    entry_id = dict(message.headers or ()).get("stream-entry")
    offset = entry_id.decode() if entry_id else f"{message.partition}-{message.offset}"
    return Delivery(message.value or b"", priority, f"{message.topic}-{offset}", message.timestamp)


def _add_filter(app: App) -> None:
    from counters.filtering.filter import Filter

    context = app.context
    timeout = context.worker_config.heartbeat_timeout
    create_filter = partial(
        Filter, worker=context.worker_id, profiles=load_profiles(), lease_timeout=timeout
    )
    staged_filters: dict[str, Filter] = {}

    def step_staged_filter() -> bool:
        staged = find_staged_store(context.store)
        if not staged or staged.prefix not in staged_filters:
            staged_filters.clear()
        return bool(
            staged and staged_filters.setdefault(staged.prefix, create_filter(staged)).run_step()
        )

    _add_periodic_task(app, create_filter(context.store).run_step)
    _add_periodic_task(app, step_staged_filter)
    if context.store_config.broker_url:
        from stream.agents.relaying import relay_changes, trim_topics_if_due
        from stream.brokers.kafka import KafkaSender

        sender = KafkaSender(context.store_config.broker_url)
        _add_periodic_task(app, lambda: relay_changes(context, sender))
        _add_periodic_task(app, lambda: trim_topics_if_due(context, sender))


def _add_periodic_task(app: App, run_step: Callable[[], bool | None]) -> None:
    """At each filter interval, call `run_step` for as long as it returns True."""

    async def run_steps() -> None:
        while not app.should_stop:
            with app.context.exit_on_error():
                if not run_step():
                    return
                app.context.send_heartbeat()
            await asyncio.sleep(0.001)  # Lets a fetched message reach its agent.

    app.timer(app.context.worker_config.interval, name=run_step.__qualname__)(run_steps)
