"""The reference and the tutorial say what the code does."""

import ast
import re

import pytest

from tests.fewer.snippets import IN_A_PAGE, RECIPE, photo_api, snippets
from tests.servers import CHECKOUT
from tests.sites import serving

REFERENCE = "docs/fewer.md"
EXAMPLE = CHECKOUT / "examples/windowsill"
TUTORIAL = EXAMPLE / "README.md"


def run(heading, **names):
    for code in snippets(REFERENCE, "python")[heading]:
        exec(code, names)
    return names


def test_the_docs_hold_no_python_that_the_tests_leave_out():
    on_cpython = ["The batch endpoint", "The blocking client", "Testing"]
    assert list(snippets(REFERENCE, "python")) == [*IN_A_PAGE, RECIPE, *on_cpython]
    assert list(snippets("docs/protocol.md", "python")) == ["CORS"]


def test_the_blocking_client_reads_from_the_batch_endpoint(capsys):
    with serving(run("The batch endpoint", app=photo_api([]))["app"]) as address:
        run("The blocking client", address=address)
    assert capsys.readouterr().out == "Dawn\n[200, 404]\n{'a': {'state': 'ready'}}\n"


def test_the_sample_test_passes():
    run("Testing")["test_a_like_outlives_a_crash"]()


def constructor(name):
    """Each argument and its default, read from source because `Browser` needs a browser."""
    [arguments] = [
        method.args
        for path in (CHECKOUT / "app/fewer").rglob("*.py")
        for node in ast.parse(path.read_text()).body
        if isinstance(node, ast.ClassDef) and node.name == name
        for method in node.body
        if getattr(method, "name", "") == "__init__"
    ]
    positional = arguments.args[1:]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    pairs = zip(positional + arguments.kwonlyargs, defaults + arguments.kw_defaults, strict=True)
    return [(each.arg, ast.unparse(default) if default else "") for each, default in pairs]


@pytest.mark.parametrize(
    "name", ["Browser", "Poller", "Outbox", "Lane", "Batcher", "BatchEndpoint", "Client"]
)
def test_a_table_gives_every_argument_and_default(name):
    table = (CHECKOUT / REFERENCE).read_text().split(f"| `{name}` | Default")[1].split("\n\n")[0]
    rows = re.findall(r"^\| `(\w+)` \| (?:`(.*?)` )?\|", table.replace('"', "'"), re.M)
    assert rows == constructor(name)


@pytest.mark.parametrize(("language", "pattern"), [("python", "*.py"), ("toml", "*.toml")])
def test_the_tutorials_code_is_the_examples(language, pattern):
    sources = [path.read_text() for path in EXAMPLE.rglob(pattern)]
    blocks = [code for section in snippets(TUTORIAL, language).values() for code in section]
    assert blocks
    assert [code for code in blocks if not any(code in source for source in sources)] == []


@pytest.mark.parametrize("name", ["Poller", "Outbox", "Batcher"])
def test_the_tutorial_gets_each_going_in_under_ten_lines(name):
    blocks = [code for section in snippets(TUTORIAL, "python").values() for code in section]
    [code] = [code for code in blocks if f"{name}(" in code]
    assert len([line for line in code.splitlines() if line]) < 10


def test_the_recipe_for_a_rest_api_is_under_25_lines():
    [code] = snippets(REFERENCE, "python")[RECIPE]
    assert len([line for line in code.splitlines() if line]) < 25
