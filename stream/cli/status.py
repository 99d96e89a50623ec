"""`framelex status`."""

from stream.app.formatting import format_skips
from stream.cli.options import Json, Method, with_store_options
from stream.cli.terminal import print_json, sanitize_text
from stream.runtime.settings import StoreConfig


@with_store_options
def show_status(store_config: StoreConfig, method: Method = "", json: Json = False) -> None:
    """Print what has been counted and skipped, and the backlog."""
    from stream.app.queries.reports import get_status
    from stream.app.store import open_store_or_empty

    with open_store_or_empty(store_config) as store:
        report = get_status(store, method)
    if json:
        print_json(report)
        return
    count_fields = ("documents", "sentences", "words", "duplicates", "entries", "backlog", "failed")
    lines = {name: f"{report[name]:,}" for name in (*count_fields, "workers")}
    lines["skipped"] = format_skips(report["skipped"]) or "nothing"
    lines["methods"] = ", ".join(report["methods"]) or "none yet"
    for name, value in (lines | report["made_by"]).items():
        print(sanitize_text(f"{name:<11} {value}"))
