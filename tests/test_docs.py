"""The docs name every command and option, their links resolve, and their examples run."""

import json
import re
import shlex
import shutil

import httpx
import pytest
import typer

from stream.cli.main import app
from tests.harness import PROJECT_DIRECTORY, SAMPLE_DIRECTORY, Framelex, wait_until

DOCS_DIRECTORY = PROJECT_DIRECTORY / "docs"
README = PROJECT_DIRECTORY / "README.md"
PAGES = [README, *sorted(DOCS_DIRECTORY.glob("*.md"))]
# The tests of the web server, the feeds and the deployment run these, on their own servers.
EXCLUDED_COMMANDS = ("serve", "demo", "worker", "watch", "feeds")
FLAGS_WITHOUT_VARIABLE = ("--yes", "--force")
IRREGULAR_VARIABLES = {("framelex feed", "--format"): "FRAMELEX_INPUT_FORMAT"}


def iter_commands(command, name="framelex"):
    if not hasattr(command, "commands"):
        yield name, command
    for subcommand_name, subcommand in getattr(command, "commands", {}).items():
        yield from iter_commands(subcommand, f"{name} {subcommand_name}")


COMMANDS = dict(iter_commands(typer.main.get_command(app)))


def find_example_arguments(page):
    """Return the arguments of each runnable `framelex` line in the shell blocks of `page`."""
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8").replace("\\\n", " "), re.S)
    lines = (shlex.split(line, comments=True) for block in blocks for line in block.splitlines())
    return [
        words[1 : words.index(">") if ">" in words else None]
        for words in lines
        if words[:1] == ["framelex"] and words[1] not in EXCLUDED_COMMANDS
    ]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_documented(name):
    page = (DOCS_DIRECTORY / "commands.md").read_text("utf-8")
    assert f"`{name.removeprefix('framelex ')}" in page
    flags = [f for p in COMMANDS[name].params for f in p.opts + p.secondary_opts if "--" in f]
    assert [flag for flag in flags if not re.search(rf"{flag}[ `]", page)] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_reads_the_variable_of_its_flag(name, monkeypatch):
    command = COMMANDS[name]
    assert command.context_settings["auto_envvar_prefix"] == "FRAMELEX"
    context = command.context_class(command, **command.context_settings)
    for option in (parameter for parameter in command.params if "--" in parameter.opts[0]):
        flag = option.opts[0]
        regular_variable = "FRAMELEX_" + flag.removeprefix("--").replace("-", "_").upper()
        variable = IRREGULAR_VARIABLES.get((name, flag), regular_variable)
        with monkeypatch.context() as patch:
            # If the two variables differ, that of the flag must take precedence.
            patch.setenv(f"FRAMELEX_{option.name.upper()}", "from the Python name")
            patch.setenv(variable, "from the flag")
            expected = None if flag in FLAGS_WITHOUT_VARIABLE else "from the flag"
            assert option.resolve_envvar_value(context) == expected, flag


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = README.read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_commands_in_the_docs_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLE_DIRECTORY, "news", ignore=shutil.ignore_patterns("*.md"))
    (tmp_path / "verbs.csv").write_text("lemma,frame\nrely,pp:on\naccuse,np pp:of\n")
    examples = [arguments for page in PAGES for arguments in find_example_arguments(page)]
    assert len(examples) > 15
    with Framelex(tmp_path / "data") as framelex:
        for arguments in examples:
            framelex.run_command(*arguments)


def test_the_tutorial_request_causes_the_documented_event(framelex):
    page = (DOCS_DIRECTORY / "getting-started.md").read_text("utf-8")
    body = re.search(r"/v1/documents -d '(.*)'", page)[1]
    expected = json.loads(re.search(r"data: (.*),\.\.\.}", page)[1] + "}")
    _, url = framelex.start_service("--workers", 1)
    with httpx.Client(base_url=url, trust_env=False) as client:
        client.post("/v1/documents", content=body).raise_for_status()
        wait_until(lambda: client.get("/v1/snapshot").json()["entries"])
        with client.stream("GET", "/v1/events?kind=added&since=0") as response:
            line = next(line for line in response.iter_lines() if line.startswith("data:"))
    assert expected.items() <= json.loads(line.removeprefix("data:")).items()
