"""`framelex serve`, `worker` and `demo`: the commands that keep running."""

import signal
import socket
import time
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from stream.cli.options import (
    Level,
    Workers,
    create_store_config,
    with_store_options,
    with_worker_options,
)
from stream.cli.terminal import print_message
from stream.runtime.settings import StoreConfig, WorkerConfig

if TYPE_CHECKING:
    from stream.app.pipeline import Pipeline

Host = Annotated[str, Option(help="The address to listen on.")]
Token = Annotated[
    str, Option(help="A secret that every request must carry. Needed beyond loopback.")
]
_PORT_HELP = "The port; 0 takes a free one."
_DEFAULT_PORT = 8000


@with_store_options
@with_worker_options
def run_service(
    store_config: StoreConfig,
    worker_config: WorkerConfig,
    host: Host = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help=_PORT_HELP)] = _DEFAULT_PORT,
    token: Token = "",
    allow_private: Annotated[
        bool,
        Option("--allow-private", help="Follow feeds' links and redirects into private networks."),
    ] = False,
    workers: Workers = None,
    level: Level = None,
) -> None:
    """Run the agents, poll the feeds, and serve the API and the dashboard."""
    from stream.app.pipeline import run_pipeline
    from stream.web.listening import open_listener

    with (
        suppress(KeyboardInterrupt),
        open_listener(host, port, token) as listener,
        run_pipeline(store_config, worker_config, workers, level) as pipeline,
    ):
        _serve_http(pipeline, listener, token, allow_private=allow_private)


@with_store_options
@with_worker_options
def run_demo(
    store_config: StoreConfig,
    worker_config: WorkerConfig,
    host: Host = "127.0.0.1",
    port: Annotated[
        int | None, Option(min=0, max=65535, help=_PORT_HELP, show_default="8000, if it is free")
    ] = None,
    token: Token = "",
    workers: Workers = None,
    level: Level = None,
) -> None:
    """Serve the bundled sample, from a temporary store that is removed at the end.

    --data only says where to make its directory. With --redis, it gets a prefix of its own.
    """
    from stream.app.demo import create_temporary_store
    from stream.app.pipeline import run_pipeline
    from stream.web.listening import open_listener

    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # Closing the terminal cleans up too.
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    parent = (
        None
        if store_config.data_directory == create_store_config().data_directory
        else store_config.data_directory
    )
    with (
        suppress(KeyboardInterrupt),
        open_listener(
            host, _DEFAULT_PORT if port is None else port, token, allow_any_port=port is None
        ) as listener,
        create_temporary_store(store_config, parent) as temporary_config,
        run_pipeline(temporary_config, worker_config, workers, level) as pipeline,
    ):
        _serve_http(pipeline, listener, token, with_sample=True)


@with_store_options
@with_worker_options
def run_workers(
    store_config: StoreConfig,
    worker_config: WorkerConfig,
    roles: Annotated[
        list[str] | None, Argument(help="Of: split, tag, cue, filter.", show_default="all")
    ] = None,
    workers: Annotated[int, Option(min=1, help="Worker processes to start.")] = 1,
    level: Level = None,
) -> None:
    """Run some of the agents, for a cluster."""
    from stream.app.pipeline import ROLES, run_pipeline

    if unknown_roles := set(roles or ()).difference(ROLES):
        raise BadParameter(f"No role {min(unknown_roles)!r}. Choose from: {', '.join(ROLES)}.")
    with (
        suppress(KeyboardInterrupt),
        run_pipeline(store_config, worker_config, workers, level, roles or ROLES) as pipeline,
    ):
        while True:
            pipeline.check_workers()
            time.sleep(0.2)


def _serve_http(
    pipeline: Pipeline,
    listener: socket.socket,
    token: str,
    *,
    allow_private: bool = False,
    with_sample: bool = False,
) -> None:
    from stream.app.demo import feed_sample
    from stream.app.pipeline import create_producer
    from stream.app.service import BackgroundTask, Service
    from stream.web import server
    from stream.web.listening import get_server_url

    store, config = pipeline.store, pipeline.worker_config
    with create_producer(store, config) as producer:
        tasks: list[BackgroundTask] = [pipeline.watch_workers]
        print_message(
            f"The dashboard and the API are at {get_server_url(listener)}. Ctrl-C stops them."
        )
        if with_sample:
            tasks.append(partial(feed_sample, store, producer))
            options = f"--data {store.directory} --prefix {store.config.prefix}"
            print_message(f"The sample is arriving. Other commands reach it with {options}")
        service = Service(store, producer, config, allow_private=allow_private)
        server.run_server(service, listener, token, tasks)
