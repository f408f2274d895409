"""The Windowsill example, started as its README says, on PyScript as shipped."""

import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from fewer.blocking import Client
from tests.e2e.visitor import both_runtimes
from tests.servers import CHECKOUT

pytestmark = pytest.mark.slow

PAGES = {"pyodide": "/", "micropython": "/micropython.html"}
# A pot for each interpreter, because the two share a garden.
POTS = {"pyodide": ("sunflower", "🌻"), "micropython": ("tulip", "🌷")}


@pytest.fixture(scope="module")
def windowsill():
    command = [sys.executable, CHECKOUT / "examples/windowsill/run.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url, api = re.findall(r"http://\S+", process.stdout.readline())
            yield SimpleNamespace(url=url, api=api)
        finally:
            process.terminate()


@both_runtimes
def test_a_pot_is_read_watered_and_flowers_across_origins(visit, windowsill, runtime):
    pot, flower = POTS[runtime]
    garden = Client(windowsill.api, headers={"X-Garden": "kitchen"})
    visitor = visit(windowsill)
    page = visitor.page
    waterings, water = page.locator(f"#{pot} .waterings"), f"#{pot} button"

    page.goto(windowsill.url + PAGES[runtime])
    expect(waterings).to_have_text("Waterings: 0")
    first = next(sent for sent in visitor.sent if sent.url.startswith(windowsill.api))
    assert (first.path, len(first.body["requests"])) == ("/v1/bundle", 4)
    assert not [sent for sent in visitor.sent if sent.path.startswith("/v1/pots")]

    # The lane's timer has no time to ring, and no preflight for this URL is cached yet.
    page.locator(water).evaluate("button => { button.click(); location = 'about:blank' }")
    page.wait_for_url("about:blank")
    visitor.until(lambda: garden.get(f"/v1/pots/{pot}")["waterings"] == 1, seconds=10)

    page.goto(windowsill.url + PAGES[runtime])
    expect(page.locator(f"#{pot} .plant")).to_have_text(flower)
    expect(page.get_by_role("status")).to_have_text("Water a pot, and it will flower.")
    expect(waterings).to_have_text("Waterings: 1")

    visitor.sent.clear()
    page.locator(water).evaluate("button => [1, 2, 3].forEach(() => button.click())")
    expect(waterings).to_have_text("Waterings: 4")
    assert [len(sent.body["cans"]) for sent in visitor.requests("/v1/waterings")] == [3]

    reply = page.request.post(
        windowsill.api + "/v1/blooms", data={"pots": [pot]}, headers=garden.headers
    )
    assert "\\ud83c\\udf" in reply.text()
