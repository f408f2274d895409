"""The built runtime in Chromium: the real page and files, with a probe in place of the app."""

import json
import re
from collections import Counter
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.routing import Mount, Route

from shortlist.bundler.release import CHECKOUT
from shortlist.bundler.sources import browser_sources, imports
from shortlist.server.assets import Assets
from tests.sites import PACKAGES, serving

# Chromium warns of an unused preload three seconds after the page has loaded.
PRELOADS_JUDGED = "performance.now() > performance.getEntries()[0].loadEventEnd + 3500"

REPORT = """
import js, json
js.document.documentElement.setAttribute("data-found", json.dumps(found))
"""

PROBE = """
import io, js, sys
import fewer

found = {"interpreter": sys.implementation.name, "morph": hasattr(js.Idiomorph, "morph")}
found["typing"] = [hasattr(sys.modules["typing"], name) for name in ("Protocol", "TypeVar")]
for name in APP_MODULES:
    __import__(name)

try:
    fewer.every(0)
except ValueError as error:
    text = io.StringIO()
    if sys.implementation.name == "micropython":
        sys.print_exception(error, text)
    else:
        import traceback
        traceback.print_exception(error, file=text)
    found["traceback"] = text.getvalue()
"""

# The standard library swallows some failed imports, so a last finder notes every one.
LAZY_IMPORTS_PROBE = r"""
import asyncio, contextlib, gc, io, json, re, sys, traceback, warnings

found = []

class LastFinder:
    def find_spec(name, path, target=None):
        found.append(name)

sys.meta_path.append(LastFinder)

async def fail():
    raise ValueError("nobody awaits this")

with contextlib.redirect_stderr(io.StringIO()):
    for statement in STATEMENTS:
        try:
            exec(statement)
        except Exception:
            traceback.print_exc()
    await asyncio.sleep(0.01)
    gc.collect()
"""

LAZY_STATEMENTS = [
    "'é'.encode('latin-1').decode('ascii', 'replace').encode('utf-16').decode('utf-16')",
    "'é'.encode('unicode-escape'), 'é'.encode('utf-16-le'), 'é'.encode('ascii', 'namereplace')",
    "json.loads('{')",
    "json.lods",
    "re.compile('[[a]')",
    "def (",
    "warnings.warn('careful')",
    "raise ExceptionGroup('both', [KeyError(1), OSError(2, 'two')])",
    "asyncio.create_task(fail())",
    "repr(asyncio.create_task(asyncio.sleep(0)))",
    "asyncio.get_event_loop().call_soon(lambda: 1 / 0)",
    "fail()",
    "from pyscript import fetch, ffi, web",
]


@pytest.fixture(scope="module")
def assets():
    return Assets.load()


def findings(chromium, app, until="true"):
    """What the Python of an app's front page found, what the console said and who was asked."""
    complaints, urls = [], []
    with serving(app) as address, chromium.new_page() as page:
        page.on(
            "console",
            lambda said: said.type in ("error", "warning") and complaints.append(said.text),
        )
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("request", lambda request: urls.append(request.url))
        page.goto(address)
        while not complaints and (found := page.get_attribute("html", "data-found")) is None:
            page.wait_for_timeout(50)
        page.wait_for_function(until)
    assert complaints == []
    assert [url for url in urls if not url.startswith(address)] == []
    return json.loads(found)


def probed(assets, runtime, code, downloads=None):
    """The real page and files, running `code` in place of the app."""
    page = assets.page(runtime, title="Probe", body="")
    page = re.sub(r"import fewer.*?(?=</script>)", lambda _: code + REPORT, page, flags=re.S)
    headers = {"Content-Security-Policy": assets.content_security_policy}

    async def static(scope, receive, send):
        if downloads is not None:
            downloads[scope["path"]] += 1
        await assets.app(scope, receive, send)

    return Starlette(
        routes=[Route("/", HTMLResponse(page, headers=headers)), Mount("/static", static)]
    )


def module_name(path):
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


@pytest.fixture(scope="module", params=["pyodide", "micropython"])
def start(request, assets, chromium):
    """One start with a quiet console, which imports every module of the bundle."""
    modules = [module_name(path) for path in browser_sources(CHECKOUT)]
    downloads = Counter()
    app = probed(assets, request.param, f"APP_MODULES = {modules}{PROBE}", downloads)
    found = findings(chromium, app, until=PRELOADS_JUDGED)
    return SimpleNamespace(runtime=request.param, found=found, downloads=downloads)


def test_python_starts_on_the_chosen_interpreter_with_idiomorph_loaded(start):
    assert start.found["interpreter"] == start.runtime.replace("pyodide", "cpython")
    assert start.found["morph"]


def test_only_micropython_gets_a_stand_in_for_typing(start):
    assert start.found["typing"] == [True, start.runtime == "pyodide"]


def test_no_file_is_downloaded_twice(start):
    assert set(start.downloads.values()) == {1}, start.downloads


def test_a_traceback_names_the_file_and_line(start):
    lines = (CHECKOUT / "app/fewer/schedules.py").read_text().splitlines()
    number = next(n for n, line in enumerate(lines, 1) if "raise ValueError" in line)
    assert f'fewer/schedules.py", line {number}' in start.found["traceback"]


def test_pyodide_starts_from_zipped_bytecode_alone(assets, chromium):
    probe = """
import fewer, json, pyscript, sys
found = {module.__file__: type(module.__loader__).__name__ for module in (fewer, json, pyscript)}
found["unused"] = type(sys.modules["_colorize"]).__name__
"""
    found = findings(chromium, probed(assets, "pyodide", probe))
    assert found.pop("unused") == "_LazyModule"
    assert set(found.values()) == {"BytecodeImporter"}
    assert [file.partition(".zip/")[2] for file in found] == [
        f"{name}/__init__.pyc" for name in ("fewer", "json", "pyscript")
    ]


def test_the_cut_standard_library_lacks_nothing_that_is_needed(assets, chromium):
    with ZipFile(PACKAGES["pyodide"] / "python_stdlib.zip") as whole:
        standard = {module_name(path) for path in whole.namelist()}
    named = sorted(imports(browser_sources(CHECKOUT)) & standard)
    # The last shows that the probe does see a module that was cut.
    statements = [*LAZY_STATEMENTS, *(f"import {name}" for name in [*named, "mailbox"])]
    missing = findings(
        chromium, probed(assets, "pyodide", f"STATEMENTS = {statements}{LAZY_IMPORTS_PROBE}")
    )
    assert set(missing) & standard - {"difflib", "tracemalloc"} == {
        "mailbox"
    }  # Those two add hints.
