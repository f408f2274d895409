"""The blocking client in a Pyodide worker, against the real API."""

import io
import json
from importlib.resources import files
from zipfile import ZipFile

import pytest

from tests.sites import PACKAGES
from tests.wheel import fewer_wheel

CONFIG = {
    "interpreter": "/lab/pyodide/pyodide.mjs",
    "files": {"/lab/fewer.whl": "./*", "/lab/pyodide_http.zip": "./*"},
}

SCRIPT = """
import js, json
from fewer.blocking import Client, RequestFailed

def failure(client, url):
    try:
        client.get(url)
    except RequestFailed as error:
        return [error.response.status, str(error)]

client = Client(js.location.origin)
client.put("/api/profile", {"resume": RESUME})
jobs = client.get("/api/search?q=registered nurse")["jobs"][:3]
ids = [job["id"] for job in jobs]
reads = client.batch(["/api/me", "/api/jobs/" + ids[0], "/api/jobs/none"])
found = {
    "in a worker": hasattr(js, "WorkerGlobalScope"),
    "jobs": jobs,
    "statuses": [read.status for read in reads],
    "me": reads[0].body["id"],
    "scores": client.poll("/api/scores", ids, read=lambda body: body["scores"]),
    "missing": failure(client, "/api/jobs/none"),
    "chunked": client.get("/lab/chunked"),
    "unreachable": failure(client, "/lab/unreachable"),
}
js.console.log("found " + json.dumps(found))
"""

RESUME = "Zoë 🩺\nRegistered nurse. Gave medication, assessed patients and wrote care plans."


def zipped_pyodide_http():
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for module in files("pyodide_http").iterdir():
            if module.name.endswith(".py"):
                archive.writestr(f"pyodide_http/{module.name}", module.read_bytes())
    return content.getvalue()


def lay_out_lab(context, script):
    """Put a page and stock PyScript at /lab/, on the API's own origin."""
    page = (
        '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
        '<script type="module" src="/lab/pyscript/core.js"></script>'
        f"<script type=py worker config='{json.dumps(CONFIG)}'>{script}</script>"
    )
    downloads = {"fewer.whl": fewer_wheel(), "pyodide_http.zip": zipped_pyodide_http()}

    def answer(route):
        name = route.request.url.partition("/lab/")[2]
        package, _, file = name.partition("/")
        if not name:
            route.fulfill(body=page, content_type="text/html")
        elif name == "chunked":
            route.fulfill(body="[1, 2]", headers={"Transfer-Encoding": "chunked"})
        elif name in downloads:
            route.fulfill(body=downloads[name])
        elif package in PACKAGES:
            route.fulfill(path=PACKAGES[package] / file)
        else:
            route.abort()

    context.route("**/lab/**", answer)


@pytest.mark.slow
def test_a_worker_searches_writes_batches_and_polls(visitor):
    visitor.expect_network_errors()
    said = []
    visitor.context.on("console", lambda message: said.append(message.text))
    lay_out_lab(visitor.context, f"RESUME = {RESUME!r}{SCRIPT}")
    visitor.page.goto(visitor.url + "/lab/")
    last = visitor.until(lambda: [t for t in said if "found {" in t or "Traceback" in t], 90)[0]
    assert last.startswith("found "), last
    found = json.loads(last.removeprefix("found "))

    def get(path):
        return visitor.context.request.get(visitor.url + path).json()

    assert found["in a worker"]
    assert found["me"] == visitor.me()["id"]
    assert get("/api/profile")["resume"] == RESUME
    assert "nurse" in found["jobs"][0]["title"].lower()
    assert found["statuses"] == [200, 200, 404]
    ids = ",".join(job["id"] for job in found["jobs"])
    assert found["scores"] == get(f"/api/scores?ids={ids}")["scores"]
    assert {score["state"] for score in found["scores"].values()} == {"ready"}
    assert found["missing"] == [404, get("/api/jobs/none")["detail"]]
    assert found["chunked"] == [1, 2]
    assert found["unreachable"] == [0, "The server could not be reached."]
