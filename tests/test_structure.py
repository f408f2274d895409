"""Rules for all of app/ that import-linter's contracts cannot state."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

from shortlist.contract.limits import MAX_IDS

APP = Path(__file__).parents[1] / "app"


@pytest.fixture(scope="module")
def imports():
    """What each module imports, under `TYPE_CHECKING` and inside functions too."""
    graph = grimp.build_graph("fewer", "shortlist", "devserver", cache_dir=None)
    return {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}


def test_no_modules_import_one_another(imports):
    TopologicalSorter(imports).prepare()  # It raises an error that names the cycle.


def test_nothing_assigns_to_an_attribute_of_a_module_or_class_that_it_imports():
    found = [
        f"{path.relative_to(APP)}: {target}"
        for path in APP.rglob("*.py")
        for target in assigned_imports(path.read_text())
    ]
    assert found == []


def test_the_script_that_runs_before_python_has_the_contracts_limit_on_ids():
    assert f"const MAX_IDS = {MAX_IDS};" in (APP.parent / "static/early.js").read_text()


def test_such_an_assignment_is_noticed():
    source = "from a import b\nimport c.d\nb.x = 1\nc.d.y += 1\nsetattr(b, 'z', 1)\nown.x = 1"
    assert sorted(assigned_imports(source)) == ["b", "b.x", "c.d.y"]


def assigned_imports(source):
    """The browser's own objects, such as `js.document`, are there to be changed."""
    nodes = list(ast.walk(ast.parse(source)))
    imported = {
        (name.asname or name.name).partition(".")[0]
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        and getattr(node, "module", "") not in ("js", "pyscript")
        for name in node.names
    } - {"js"}
    targets = [n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)]
    targets += [
        n.args[0] for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "setattr"
    ]
    return [text for text in map(ast.unparse, targets) if text.partition(".")[0] in imported]
