"""The page and the files, as a server hands them out."""

import gzip
import re

import brotli
import pytest
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

from shortlist.server.assets import Assets


@pytest.fixture(scope="module")
def assets():
    return Assets.load()


def get(assets, url, encodings="identity"):
    """The response, and its body as it was sent."""
    client = TestClient(Starlette(routes=[Mount("/static", assets.app)]))
    with client.stream("GET", url, headers={"Accept-Encoding": encodings}) as response:
        return response, b"".join(response.iter_raw())


def urls(assets, runtime):
    return set(re.findall(r'"(/static/[^"]+)"', assets.page(runtime, title="", body="")))


def url_of(assets, name):
    return next(url for url in urls(assets, "micropython") if url.endswith(name))


def test_a_title_stays_text(assets):
    page = assets.page("pyodide", title="</title><b>R&D", body="")
    assert "<title>&lt;/title&gt;&lt;b&gt;R&amp;D</title>" in page


def test_text_that_looks_like_a_slot_or_a_marker_is_left_alone(assets):
    text = r"$body ${title} $$ $5 \1 <!-- Python --> kept <!-- /Python -->"
    assert assets.page("pyodide", title="$head", body=text, head=text).count(text) == 2
    assert assets.plain_page(title="$head", body=text, head=text).count(text) == 2


def test_a_plain_page_has_the_stylesheet_and_nothing_of_python(assets):
    page = assets.plain_page(title="Operator", body="<p>Hello</p>")
    assert set(re.findall(r'/static/[^"]+', page)) == {
        assets.url("style.css"),
        assets.url("icon.svg"),
        assets.url("app.webmanifest"),
    }
    assert "<script" not in page
    assert "<body><p>Hello</p></body>" in page


@pytest.mark.parametrize("runtime", ["pyodide", "micropython"])
def test_every_file_that_a_page_names_is_served_and_cached_for_good(assets, runtime):
    assert any(url.endswith(f"{runtime}.mjs") for url in urls(assets, runtime))
    for url in urls(assets, runtime):
        response, _ = get(assets, url, "br")
        assert response.status_code == 200, url
        assert "immutable" in response.headers["Cache-Control"]
        assert re.fullmatch(r"/static/\w+-[0-9a-f]{12}/[^/]+", url)


@pytest.mark.parametrize(
    ("name", "media_type"),
    [(".wasm", "application/wasm"), (".mjs", "text/javascript"), ("style.css", "text/css")],
)
def test_a_compressed_file_keeps_the_type_of_its_content(assets, name, media_type):
    response, _ = get(assets, url_of(assets, name), "br")
    assert response.headers["Content-Type"].partition(";")[0] == media_type


@pytest.mark.parametrize(
    ("accepted", "chosen"),
    [
        ("gzip, deflate, br, zstd", "br"),
        ("gzip, deflate", "gzip"),
        ("GZIP;q=0.5, br; q=0.0", "gzip"),
        ("deflate", None),
        ("", None),
    ],
)
def test_the_smallest_accepted_encoding_is_sent(assets, accepted, chosen):
    url = url_of(assets, "micropython.mjs")
    response, body = get(assets, url, accepted)
    decode = {"br": brotli.decompress, "gzip": gzip.decompress, None: bytes}[chosen]
    assert response.headers.get("Content-Encoding") == chosen
    assert response.headers["Vary"] == "Accept-Encoding"
    assert decode(body) == get(assets, url)[1]


@pytest.mark.parametrize(
    "path",
    [
        "",
        "manifest.json",
        ".lock",
        "%2e%2e/%2e%2e/pyproject.toml",
        "pyodide-000000000000/pyodide.mjs",
        "%00",
    ],
)
def test_nothing_but_this_releases_files_is_served(assets, path):
    response, _ = get(assets, f"/static/{path}")
    assert response.status_code == 404
    assert "Cache-Control" not in response.headers
