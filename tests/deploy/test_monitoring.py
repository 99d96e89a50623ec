import json
from pathlib import Path

import yaml

from tests.deploy.files import ALERTS_FILE, DASHBOARD_FILE
from tests.deploy.tools import fetch_prometheus_tool, run_command

CASES_FILE = Path(__file__).with_name("alert_cases.yml")
[RULES] = [group["rules"] for group in yaml.safe_load(ALERTS_FILE.read_text())["groups"]]


def test_promtool_accepts_the_rules():
    run_command(fetch_prometheus_tool("promtool"), "check", "rules", ALERTS_FILE)


def test_exactly_the_expected_alerts_fire():
    run_command(fetch_prometheus_tool("promtool"), "test", "rules", CASES_FILE)
    assert [rule["alert"] for rule in RULES if rule["alert"] not in CASES_FILE.read_text()] == []


def test_panels_neither_overlap_nor_share_an_id():
    panels = json.loads(DASHBOARD_FILE.read_text())["panels"]
    cells = [
        (box["x"] + x, box["y"] + y)
        for box in (panel["gridPos"] for panel in panels)
        for x in range(box["w"])
        for y in range(box["h"])
    ]
    assert len(cells) == len(set(cells))
    assert len({panel["id"] for panel in panels}) == len(panels)
