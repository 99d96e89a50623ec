"""`framelex trends`."""

from typing import Annotated, Any

from typer import Option

from counters.model.methods import DEFAULT_METHOD
from stream.app.formatting import format_count
from stream.cli.options import Json, Langs, Method, with_store_options
from stream.cli.terminal import print_json, print_message, print_table
from stream.runtime.settings import StoreConfig

_PERIOD = "such as 2024, 2024-03 or 2024-03-01..2024-04-15"


@with_store_options
def show_trends(
    store_config: StoreConfig,
    earlier: Annotated[
        str, Option(help=f"A period, {_PERIOD}.", show_default="all before --later")
    ] = "",
    later: Annotated[
        str, Option(help="The period to compare.", show_default="the newest quarter of the text")
    ] = "",
    lang: Langs = None,
    method: Method = DEFAULT_METHOD,
    limit: Annotated[
        int, Option("--most", envvar="FRAMELEX_MOST", min=1, help="Trends to print of each kind.")
    ] = 15,
    json: Json = False,
) -> None:
    """Print the frames that are new, rising or falling between two periods of publication."""
    from stream.app.queries.trends import find_trends
    from stream.app.store import open_store

    with open_store(store_config, existing=True) as store:
        reports = find_trends(store, method, lang or (), earlier, later)
    if not reports:
        print_message("The store has no text yet. `framelex feed` adds some.")
    for report in reports:
        if json:
            print_json(report)
        elif report["earlier"]["words"] and report["later"]["words"]:
            _print_report(report, limit)
        else:
            print_message(f"{report['lang']}: trends need dated text in both periods.")


def _print_report(report: dict[str, Any], limit: int) -> None:
    earlier, later = (
        f"{period['first']} to {period['last']} ({format_count(period['words'], 'word')})"
        for period in (report["earlier"], report["later"])
    )
    print(f"{report['lang']}: {later} against {earlier}")
    trend_count = format_count(len(report["trends"]), "trend")
    print(f"{trend_count} among {format_count(report['tested'], 'frame')} tested.")
    rows = [
        _format_row(trend)
        for kind in ("new", "rising", "falling")
        for trend in [trend for trend in report["trends"] if trend["kind"] == kind][:limit]
    ]
    if rows:
        print_table(("trend", "entry", "per million", "documents", "p"), rows)


def _format_row(trend: dict[str, Any]) -> tuple[str, ...]:
    old, new = trend["earlier"], trend["later"]
    changes = (f"{old[name]:,} to {new[name]:,}" for name in ("per_million", "documents"))
    return trend["kind"], trend["wording"], *changes, f"{trend['p_value']:.0e}"
